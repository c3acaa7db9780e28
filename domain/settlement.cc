#include "domain/settlement.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <map>
#include <utility>

#include "domain/payout_batch.h"
#include "domain/sums.h"

namespace reckon {
namespace {

using Batch = PayoutBatch;

// What a payout takes from the balance at the channel, with its own fee.
int64_t CostOf(const Record& row) {
  if (row.net_minor) return -*row.net_minor;
  return CheckedAdd(row.amount_minor, CheckedAdd(row.fee_minor.value_or(0), row.tax_minor.value_or(0)));
}

std::string SubjectOf(std::string_view aspect, const SettlementGroup& group) {
  return fmt::format("{} {} {}", aspect, group.currency.code(), group.name);
}

class Settler {
 public:
  Settler(const ChannelStatements& statements, const SettlementRules& rules, const MatchRules& channel)
      : statements_(statements), rules_(rules), channel_(channel) {}

  Settlement Run() && {
    for (const BatchShare& share : statements_.shares) BatchOf(share).Add(share, channel_.zone);
    if (by_name()) AddReports();
    ListPayouts();
    if (by_day()) {
      CarryDebtsForward();
      AssignByTotal();
    } else {
      AssignByName();
    }
    for (auto& [key, batch] : batches_) {
      Judge(batch);
      result_.groups.push_back(static_cast<const SettlementGroup&>(batch));
    }
    std::ranges::move(payouts_, std::back_inserter(result_.payouts));
    return std::move(result_);
  }

 private:
  bool by_day() const { return rules_.group_by == GroupBy::kDay; }
  bool by_name() const { return rules_.group_by == GroupBy::kBatch; }
  bool at_will() const { return rules_.group_by == GroupBy::kNone; }
  ReconDate DayOf(Instant instant) const { return DateOf(instant, channel_.zone); }

  Batch& BatchNamed(const std::string& name, Currency currency, ReconDate date) {
    const TieRule rule = by_day() ? TieRule::kDayTotal : TieRule::kBatchId;
    Batch& batch = batches_.try_emplace({name, currency}, Batch{{name, currency, date, rule}}).first->second;
    batch.date = std::max(batch.date, date);
    return batch;
  }

  Batch& BatchOfDay(ReconDate pay_day, Currency currency, ReconDate date) {
    Batch& batch = BatchNamed(FormatDate(pay_day), currency, date);
    batch.pay_day = pay_day;
    return batch;
  }

  // Rows that name no batch are taken as one for each statement.
  Batch& BatchOfStatement(ReconDate date, Currency currency) {
    Batch& batch = BatchNamed(NameOfDaysBatch(date, rules_), currency, date);
    batch.named = false;
    batch.rule = at_will() ? TieRule::kOldestFirst : TieRule::kImplied;
    return batch;
  }

  Batch& BatchOf(const BatchShare& share) {
    if (by_day()) return BatchOfDay(rules_.days.After(share.date, rules_.payout_delay), share.currency, share.date);
    if (at_will() || share.batch.empty()) return BatchOfStatement(share.date, share.currency);
    return BatchNamed(share.batch, share.currency, share.date);
  }

  std::optional<ReconDate> StatedDay(std::string_view batch) const {
    const auto found = statements_.payout_days.find(batch);
    return found != statements_.payout_days.end() ? std::optional(found->second) : std::nullopt;
  }

  // The key has no day where that could move as more statements come.
  Payout& AddPayout(Record record, std::optional<ReconDate> day_in_key, ReconDate paid_on, int days_allowed) {
    std::string key = fmt::format("{} {} {}", day_in_key ? FormatDate(*day_in_key) : "batch", record.currency.code(),
                                  ReferenceOf(record));
    if (const int repeat = key_uses_[key]++; repeat > 0) key = fmt::format("{}:{}", repeat, key);
    return payouts_.emplace_back(
        Payout{std::move(key), "", std::move(record), paid_on, rules_.days.After(paid_on, days_allowed)});
  }

  Payout& AddListedPayout(const Record& row) {
    const ReconDate day = DayOf(row.occurred_at);
    const ReconDate paid_on = StatedDay(row.channel_ref).value_or(StatedDay(row.payout_batch).value_or(day));
    // It keeps the key of the payout that its batch implied before the row came.
    const bool dated = rules_.lists_payouts || by_day();
    return AddPayout(row, dated ? std::optional(day) : std::nullopt, paid_on, rules_.arrives_within);
  }

  // The row of a negative payout reads as a reversal. It is known by making up for its batch.
  bool SettlesDebt(const Record& row) const {
    const auto batch = batches_.find({row.payout_batch.empty() ? row.channel_ref : row.payout_batch, row.currency});
    return by_name() && batch != batches_.end() && batch->second.sums.net_minor == -row.amount_minor;
  }

  void ListPayouts() {
    std::map<std::pair<std::string_view, Currency>, Payout*> latest;
    for (const Record& row : statements_.payout_rows) {
      const std::pair key(ReferenceOf(row), row.currency);
      if (row.amount_minor == 0 && CostOf(row) == 0) continue;
      if (row.kind == Kind::kPayout) {
        Payout& payout = AddListedPayout(row);
        if (!key.first.empty()) latest[key] = &payout;
      } else if (const auto reversed = latest.find(key); reversed != latest.end()) {
        reversed->second->reversal = row;
      } else if (SettlesDebt(row)) {
        Record& negative = AddListedPayout(row).record;
        negative.kind = Kind::kPayout;
        negative.amount_minor = -row.amount_minor;
      } else {
        ReportLoneReversal(row);
      }
    }
  }

  void ReportLoneReversal(const Record& row) {
    std::string subject = fmt::format("reversal {} {} {}", FormatDate(row.date), row.currency.code(), ReferenceOf(row));
    subject = fmt::format("{}:{}", key_uses_[subject]++, subject);
    result_.findings.push_back(
        {subject,
         {.type = DiffType::kPayoutReturned,
          .date = row.date,
          .channel = row,
          .record_count = 1,
          .run_type = RunType::kSettlement,
          .explanation = "the channel took a payout back, and no known payout has its reference"}});
  }

  void AddReports() {
    for (const ReportedShare& share : statements_.reported) {
      Batch& batch = BatchNamed(share.batch, share.currency, StatedDay(share.batch).value_or(share.date));
      if (share.outside_statements) batch.Add(share, channel_.zone);
      if (batch.first_reported == nullptr) batch.first_reported = &share;
      batch.since = std::min(batch.since, share.date);
      AddTo(batch.reported_minor, share.net_minor);
    }
  }

  // A channel takes a day on which refunds exceed payments out of its next payout.
  void CarryDebtsForward() {
    std::map<Currency, Batch*> previous;
    for (auto& [key, batch] : batches_) {
      Batch* earlier = std::exchange(previous[batch.currency], &batch);
      if (earlier == nullptr || earlier->sums.net_minor >= 0 || BeganBeforeStart(*earlier)) continue;
      earlier->CarryTo(batch, earlier->sums.net_minor);
      if (batch.sums.net_minor < 0) batch.since = earlier->since;
    }
  }

  static void Assign(Payout& payout, Batch& batch) {
    payout.batch = batch.name;
    payout.days = batch.days;
    batch.date = std::max(batch.date, payout.record.date);
    batch.payouts.push_back(&payout);
    AddTo(batch.paid_minor, CostOf(payout.record));
  }

  void AssignByName() {
    for (Payout& payout : payouts_) {
      const Record& row = payout.record;
      // Stripe names a batch after its payout.
      const bool by_reference = row.payout_batch.empty() && batches_.contains({row.channel_ref, row.currency});
      const std::string& name = by_reference ? row.channel_ref : row.payout_batch;
      if (!at_will() && !name.empty()) {
        Assign(payout, BatchNamed(name, row.currency, row.date));
        continue;
      }
      Batch& batch = BatchOfStatement(row.date, row.currency);
      if (at_will() || !rules_.lists_payouts) {
        batch.drawings.push_back({&payout, CostOf(row)});
      } else {
        batch.rule = TieRule::kBatchId;
        Assign(payout, batch);
      }
    }
    std::vector<Batch*> unnamed;
    for (auto& [key, batch] : batches_) {
      if (!batch.named && batch.payouts.empty()) unnamed.push_back(&batch);
    }
    DrawOldestFirst(unnamed, /*set_off_debts=*/at_will());
  }

  // A payout takes the batch of its own day. If it is the total of an earlier day that is unpaid, it is late.
  void AssignByTotal() {
    std::map<std::tuple<Currency, int64_t, ReconDate>, Batch*> unpaid;
    for (auto& [key, batch] : batches_) unpaid[{batch.currency, batch.sums.net_minor, batch.pay_day}] = &batch;
    for (const bool on_time : {true, false}) {
      for (Payout& payout : payouts_) {
        if (!payout.batch.empty()) continue;
        const Record& row = payout.record;
        const ReconDate earliest = on_time ? payout.paid_on : rules_.days.After(payout.paid_on, -rules_.paid_within);
        const auto found = unpaid.lower_bound({row.currency, CostOf(row), earliest});
        if (found != unpaid.end() && found->first <= std::tuple(row.currency, CostOf(row), payout.paid_on)) {
          Assign(payout, *found->second);
          unpaid.erase(found);
        }
      }
    }
    for (Payout& payout : payouts_) {
      if (payout.batch.empty()) Assign(payout, BatchOfDay(payout.paid_on, payout.record.currency, payout.record.date));
    }
  }

  // Whether the statement of one of these days is still expected. A gap must not hide money for ever, so it is not once
  // the statements have gone on for `paid_within` after the last.
  bool AwaitsStatements(ReconDate first, ReconDate last) const {
    const auto& days = statements_.days;
    if (!days.empty() && *days.rbegin() >= rules_.days.After(last, std::max(rules_.paid_within, 1))) return false;
    for (ReconDate day = std::max(first, channel_.start_date); day <= last; ++day) {
      if (!days.contains(day)) return true;
    }
    return false;
  }

  // The first and the last of the days that are paid on this one. The first is after the last if there is none.
  std::pair<ReconDate, ReconDate> DaysPaidOn(ReconDate pay_day) const {
    ReconDate last = pay_day;
    while (rules_.days.After(last, rules_.payout_delay) > pay_day) --last;
    ReconDate first = last + 1;
    while (rules_.days.After(first - 1, rules_.payout_delay) == pay_day) --first;
    return {first, last};
  }

  // Whether a statement that is still to come could hold rows of the batch.
  bool AwaitsRows(const Batch& batch) const {
    if (by_day()) return AwaitsStatements(DaysPaidOn(batch.pay_day).first, batch.pay_day);
    return AwaitsStatements(std::min(batch.since, rules_.days.After(batch.date, -rules_.paid_within)), batch.date);
  }

  ReconDate DueDayOf(const Batch& batch) const {
    return rules_.days.After(by_day() ? batch.pay_day : batch.since, rules_.paid_within);
  }

  bool BeganBeforeStart(const Batch& batch) const {
    if (!by_day()) return false;
    const auto [first, last] = DaysPaidOn(batch.pay_day);
    return first <= last && first < channel_.start_date;
  }

  void Judge(Batch& batch) {
    if (!batch.payouts.empty()) {
      CheckDate(batch);
      CheckTotal(batch);
    } else if (batch.reported_minor != 0) {
      const ReconDate paid_on = StatedDay(batch.name).value_or(batch.date);
      Record row = batch.AsRow(batch.reported_minor, *batch.first_reported);
      Assign(AddPayout(std::move(row), std::nullopt, paid_on, rules_.arrives_within), batch);
      CheckTotal(batch);
    } else if (!rules_.lists_payouts && batch.named && batch.first_reported == nullptr) {
      Imply(batch);
    } else {
      CheckUnpaid(batch);
    }
    // The rest came from money that no statement shows, such as the balance before the start.
    int64_t drawn_minor = 0;
    for (const Batch::Drawing& drawing : batch.drawings) AddTo(drawn_minor, drawing.minor);
    if (drawn_minor != 0 && batch.outcome == BatchOutcome::kBalanced) {
      batch.outcome = BatchOutcome::kUnchecked;
      AddTo(batch.paid_minor, drawn_minor);
    }
    const bool settled = batch.outcome == BatchOutcome::kBalanced || batch.outcome == BatchOutcome::kUnchecked;
    const bool holds = batch.payouts.empty() ? batch.unpaid_minor() != 0 : batch.unpaid_minor() > 0;
    if (!settled && holds && batch.first_share != nullptr) batch.holding = Holding{batch.since, DueDayOf(batch)};
  }

  void Imply(Batch& batch) {
    batch.rule = TieRule::kImplied;
    const auto stated = by_day() ? std::nullopt : StatedDay(batch.name);
    // Only a statement without rows of a named batch shows that it has ended.
    const auto [first, last] = by_day() ? DaysPaidOn(batch.pay_day) : std::pair(batch.since - 1, batch.date + 1);
    if (AwaitsStatements(first, last)) {
      // A batch that gets rows with every statement would never end.
      if (batch.date > std::max(DueDayOf(batch), stated.value_or(ReconDate::min()))) CheckUnpaid(batch);
      return;
    }
    // A debt may as well come out of later money, unless the channel gives it a payout day.
    const bool is_paid = stated ? batch.sums.net_minor != 0 : batch.sums.net_minor > 0;
    if (!is_paid || BeganBeforeStart(batch)) return CheckUnpaid(batch);
    batch.outcome = BatchOutcome::kUnchecked;
    Record total = batch.AsRow(batch.sums.net_minor, *batch.first_share);
    // A date is no reference to look for.
    if (by_day()) total.channel_ref.clear();
    const auto pay_day = by_day() ? std::optional(batch.pay_day) : std::nullopt;
    const auto known_day = by_day() ? pay_day : stated;
    const int days_allowed = rules_.arrives_within + (known_day ? 0 : rules_.paid_within);
    Assign(AddPayout(std::move(total), pay_day, known_day.value_or(batch.last_row), days_allowed), batch);
  }

  // For a batch that has no payout of its own.
  void CheckUnpaid(Batch& batch) {
    if (batch.unpaid_minor() == 0) {
      batch.outcome = BatchOutcome::kBalanced;
      return;
    }
    const ReconDate due_on = DueDayOf(batch);
    if (AwaitsStatements(batch.since, due_on) || AwaitsRows(batch)) return;
    batch.outcome = BatchOutcome::kMismatch;
    Report(batch.Subject(), batch, DiffType::kBatchMismatch, ExplainUnpaid(batch, due_on)).surplus_minor =
        -batch.unpaid_minor();
  }

  std::string ExplainUnpaid(const Batch& batch, ReconDate due_on) const {
    const int64_t unpaid = batch.unpaid_minor();
    const std::string rows =
        fmt::format("the {} rows of {}{}", batch.sums.count, batch.named ? "batch " : "", batch.name);
    if (BeganBeforeStart(batch) && !rules_.lists_payouts) {
      return fmt::format("{} come to {}, and are paid out with days before start_date, so the payout cannot be found",
                         rows, FormatMoney(unpaid, batch.currency));
    }
    return fmt::format("{} leave {} {} the channel since {}, and no payout had {} by {}", rows,
                       FormatMoney(std::abs(unpaid), batch.currency), unpaid > 0 ? "held at" : "owed to",
                       FormatDate(batch.since), unpaid > 0 ? "taken it" : "made up for it", FormatDate(due_on));
  }

  void CheckTotal(Batch& batch) {
    if (batch.unpaid_minor() == 0) {
      batch.outcome = BatchOutcome::kBalanced;
    } else if (BeganBeforeStart(batch) && batch.unpaid_minor() < 0) {
      batch.outcome = BatchOutcome::kUnchecked;
    } else if (!AwaitsRows(batch)) {
      batch.outcome = BatchOutcome::kMismatch;
      ReportMismatch(batch);
    }
  }

  void ReportMismatch(const Batch& batch) {
    const int64_t surplus = -batch.unpaid_minor();
    std::set<std::pair<std::string_view, int64_t>> seen;
    int64_t repeated = 0;
    for (const Payout* payout : batch.payouts) {
      const Record& row = payout->record;
      if (!seen.emplace(ReferenceOf(row), row.amount_minor).second) AddTo(repeated, CostOf(row));
    }
    const std::string explanation =
        fmt::format("the {} rows of batch {} come to {}, but {} was paid out for it", batch.sums.count, batch.name,
                    FormatMoney(batch.sums.net_minor, batch.currency), FormatMoney(batch.paid_minor, batch.currency));
    Report(batch.Subject(), batch, surplus == repeated ? DiffType::kDuplicatePayout : DiffType::kBatchMismatch,
           explanation)
        .surplus_minor = surplus;
  }

  void CheckDate(const Batch& batch) {
    if (batch.first_share == nullptr) return;
    const ReconDate paid_on = batch.payouts.back()->paid_on;
    const auto report = [&](std::string_view but, ReconDate day) {
      Report(SubjectOf("date", batch), batch, DiffType::kSettlementDateMismatch,
             fmt::format("batch {} was paid out on {}, {} {}", batch.name, FormatDate(paid_on), but, FormatDate(day)));
    };
    if (by_day()) {
      if (paid_on != batch.pay_day) report("and not on", batch.pay_day);
    } else if (paid_on < batch.last_row) {
      report("before its last row of", batch.last_row);
    } else if (batch.first_payment && paid_on > rules_.days.After(*batch.first_payment, rules_.paid_within)) {
      report(fmt::format("more than {} business days after its first payment of", rules_.paid_within),
             *batch.first_payment);
    }
  }

  Finding& Report(std::string subject, const Batch& batch, DiffType type, std::string explanation) {
    Finding finding{.type = type,
                    .date = batch.date,
                    .record_count = batch.sums.count + std::ssize(batch.payouts),
                    .run_type = RunType::kSettlement,
                    .explanation = std::move(explanation)};
    if (batch.first_share != nullptr) finding.internal = batch.AsRow(batch.sums.net_minor, *batch.first_share);
    for (const Payout* payout : batch.payouts) {
      if (!finding.channel) {
        finding.channel = payout->record;
      } else if (finding.others.size() < kMostOtherRecords) {
        finding.others.push_back(payout->record);
      }
    }
    result_.findings.push_back({std::move(subject), std::move(finding)});
    return result_.findings.back().finding;
  }

  const ChannelStatements& statements_;
  const SettlementRules& rules_;
  const MatchRules& channel_;
  std::map<std::pair<std::string, Currency>, Batch> batches_;
  std::map<std::string, int> key_uses_;
  // Batches point to these.
  std::deque<Payout> payouts_;
  Settlement result_;
};

}  // namespace

std::string SettlementGroup::Subject() const { return SubjectOf("total", *this); }

int ConfidenceOf(TieRule rule) {
  switch (rule) {
    case TieRule::kDayTotal: return 90;
    case TieRule::kAmount: return 80;
    case TieRule::kAmountSum: return 60;
    case TieRule::kImplied:
    case TieRule::kOldestFirst: return 50;
    default: return 100;
  }
}

Settlement Settle(const ChannelStatements& statements, const SettlementRules& rules, const MatchRules& channel) {
  return Settler(statements, rules, channel).Run();
}

}  // namespace reckon
