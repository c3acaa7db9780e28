#include "domain/settlement.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

namespace reckon {
namespace {

int64_t& PartOf(BatchSums& sums, Kind kind) {
  switch (kind) {
    case Kind::kPayment:
    case Kind::kPaymentReversal: return sums.payments_minor;
    case Kind::kRefund:
    case Kind::kRefundReversal: return sums.refunds_minor;
    case Kind::kChargeback:
    case Kind::kChargebackReversal: return sums.chargebacks_minor;
    case Kind::kFee: return sums.fees_minor;
    default: return sums.adjustments_minor;
  }
}

void AddTo(int64_t& sum, int64_t more) { sum = CheckedAdd(sum, more); }

// What a payout takes from the balance at the channel, with its own fee.
int64_t CostOf(const Record& row) {
  if (row.net_minor) return -*row.net_minor;
  return CheckedAdd(row.amount_minor, CheckedAdd(row.fee_minor.value_or(0), row.tax_minor.value_or(0)));
}

struct Batch : SettlementGroup {
  const BatchShare* first_share = nullptr;
  std::optional<ReconDate> first_payment;
  ReconDate last_row = ReconDate::min();
  // Where batches are days: the day on which this one is to be paid.
  ReconDate pay_day;
  std::vector<Payout*> payouts;

  // A row that stands for all of them.
  Record Total() const {
    Record total{{.kind = Kind::kPayout, .settlement_only = true, .currency = currency}};
    total.amount_minor = sums.net_minor;
    total.date = date;
    total.occurred_at = first_share->last_at;
    total.file_id = first_share->file_id;
    total.line = first_share->line;
    total.channel_ref = total.payout_batch = name;
    return total;
  }
};

class Settler {
 public:
  Settler(const ChannelStatements& statements, const SettlementRules& rules, const MatchRules& channel)
      : statements_(statements), rules_(rules), channel_(channel) {}

  Settlement Run() && {
    if (rules_.lists_payouts) ListPayouts();
    if (rules_.group_by == GroupBy::kNone) return std::move(result_);
    for (const BatchShare& share : statements_.shares) Add(share);
    if (by_day()) CarryDebtsForward();
    by_day() ? AssignByTotal() : AssignByName();
    for (auto& [key, batch] : batches_) {
      rules_.lists_payouts ? Check(batch) : Imply(batch);
      result_.groups.push_back(static_cast<const SettlementGroup&>(batch));
    }
    return std::move(result_);
  }

 private:
  bool by_day() const { return rules_.group_by == GroupBy::kDay; }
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
  static std::string NameOrStatement(const std::string& name, ReconDate date) {
    return name.empty() ? "statement " + FormatDate(date) : name;
  }

  void AddPayout(Record record, ReconDate paid_on, int days_allowed) {
    // The day that is implied for a named batch moves as its rows come.
    const bool dated = rules_.lists_payouts || by_day();
    std::string key =
        fmt::format("{} {} {}", dated ? FormatDate(paid_on) : "batch", record.currency.code(), ReferenceOf(record));
    if (const int repeat = key_uses_[key]++; repeat > 0) key = fmt::format("{}:{}", repeat, key);
    const std::string batch = rules_.lists_payouts ? "" : record.payout_batch;
    result_.payouts.push_back(
        {std::move(key), batch, std::move(record), paid_on, rules_.days.After(paid_on, days_allowed)});
  }

  void ListPayouts() {
    std::map<std::pair<std::string_view, Currency>, size_t> latest;
    for (const Record& row : statements_.payout_rows) {
      const std::pair key(ReferenceOf(row), row.currency);
      if (row.amount_minor == 0 && CostOf(row) == 0) continue;
      if (row.kind == Kind::kPayout) {
        if (!key.first.empty()) latest[key] = result_.payouts.size();
        AddPayout(row, DayOf(row.occurred_at), rules_.arrives_within);
      } else if (const auto reversed = latest.find(key); reversed != latest.end()) {
        result_.payouts[reversed->second].reversal = row;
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

  void Add(const BatchShare& share) {
    // Where no payout is listed, nothing says when such rows will be paid.
    if (!by_day() && !rules_.lists_payouts && share.batch.empty()) return;
    Batch& batch = by_day() ? BatchOfDay(rules_.days.After(share.date, rules_.payout_delay), share.currency, share.date)
                            : BatchNamed(NameOrStatement(share.batch, share.date), share.currency, share.date);
    batch.sums.count += share.count;
    AddTo(PartOf(batch.sums, share.kind), CheckedAdd(share.net_minor, share.charges_minor));
    AddTo(batch.sums.fees_minor, -share.charges_minor);
    AddTo(batch.sums.net_minor, share.net_minor);
    if (batch.first_share == nullptr) batch.first_share = &share;
    batch.last_row = std::max(batch.last_row, DayOf(share.last_at));
    if (share.kind == Kind::kPayment) {
      batch.first_payment = std::min(batch.first_payment.value_or(ReconDate::max()), DayOf(share.first_at));
    }
  }

  // A channel takes a day on which refunds exceed payments out of its next payout.
  void CarryDebtsForward() {
    const auto adjust = [](Batch& batch, int64_t by) {
      AddTo(batch.sums.adjustments_minor, by);
      AddTo(batch.sums.net_minor, by);
    };
    std::map<Currency, Batch*> previous;
    for (auto& [key, batch] : batches_) {
      Batch* earlier = std::exchange(previous[batch.currency], &batch);
      if (earlier == nullptr || earlier->sums.net_minor >= 0 || BeganBeforeStart(*earlier)) continue;
      adjust(batch, earlier->sums.net_minor);
      adjust(*earlier, -earlier->sums.net_minor);
    }
  }

  static void Assign(Payout& payout, Batch& batch) {
    payout.batch = batch.name;
    batch.date = std::max(batch.date, payout.record.date);
    batch.payouts.push_back(&payout);
    AddTo(batch.paid_minor, CostOf(payout.record));
  }

  void AssignByName() {
    for (Payout& payout : result_.payouts) {
      const Record& row = payout.record;
      // Stripe names a batch after its payout.
      const bool by_reference = row.payout_batch.empty() && batches_.contains({row.channel_ref, row.currency});
      const std::string name = by_reference ? row.channel_ref : NameOrStatement(row.payout_batch, row.date);
      Assign(payout, BatchNamed(name, row.currency, row.date));
    }
  }

  // A payout takes the batch of its own day. If it is the total of an earlier day that is unpaid, it is late.
  void AssignByTotal() {
    std::map<std::tuple<Currency, int64_t, ReconDate>, Batch*> unpaid;
    for (auto& [key, batch] : batches_) unpaid[{batch.currency, batch.sums.net_minor, batch.pay_day}] = &batch;
    for (const bool on_time : {true, false}) {
      for (Payout& payout : result_.payouts) {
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
    for (Payout& payout : result_.payouts) {
      if (payout.batch.empty()) Assign(payout, BatchOfDay(payout.paid_on, payout.record.currency, payout.record.date));
    }
  }

  bool HasStatements(ReconDate first, ReconDate last) const {
    for (ReconDate day = std::max(first, channel_.start_date); day <= last; ++day) {
      if (!statements_.days.contains(day)) return false;
    }
    return true;
  }

  // The first and the last of the days that are paid on this one. The first is after the last if there is none.
  std::pair<ReconDate, ReconDate> DaysPaidOn(ReconDate pay_day) const {
    ReconDate last = pay_day;
    while (rules_.days.After(last, rules_.payout_delay) > pay_day) --last;
    ReconDate first = last + 1;
    while (rules_.days.After(first - 1, rules_.payout_delay) == pay_day) --first;
    return {first, last};
  }

  // Whether a statement that is still to come could mend the batch.
  bool MayStillChange(const Batch& batch) const {
    const ReconDate from = by_day() ? batch.pay_day : batch.date;
    if (batch.payouts.empty() && !HasStatements(from, rules_.days.After(from, rules_.paid_within))) return true;
    if (!by_day()) return !HasStatements(rules_.days.After(batch.date, -rules_.paid_within), batch.date);
    return !HasStatements(DaysPaidOn(batch.pay_day).first, batch.pay_day);
  }

  bool BeganBeforeStart(const Batch& batch) const {
    if (!by_day()) return false;
    const auto [first, last] = DaysPaidOn(batch.pay_day);
    return first <= last && first < channel_.start_date;
  }

  void Imply(Batch& batch) {
    batch.rule = TieRule::kImplied;
    // Only a statement without rows of a named batch shows that it has ended.
    const auto [first, last] =
        by_day() ? DaysPaidOn(batch.pay_day) : std::pair(batch.first_share->date - 1, batch.date + 1);
    if (!HasStatements(first, last)) return;
    batch.outcome = BatchOutcome::kUnchecked;
    if (batch.sums.net_minor <= 0 || BeganBeforeStart(batch)) return;
    batch.paid_minor = batch.sums.net_minor;
    Record total = batch.Total();
    if (!by_day()) return AddPayout(std::move(total), batch.last_row, rules_.paid_within + rules_.arrives_within);
    // A date is no reference to look for.
    total.channel_ref.clear();
    AddPayout(std::move(total), batch.pay_day, rules_.arrives_within);
  }

  void Check(Batch& batch) {
    CheckDate(batch);
    if (batch.paid_minor == batch.sums.net_minor) {
      batch.outcome = BatchOutcome::kBalanced;
    } else if (BeganBeforeStart(batch)) {
      batch.outcome = BatchOutcome::kUnchecked;
    } else if (!MayStillChange(batch)) {
      batch.outcome = BatchOutcome::kMismatch;
      ReportMismatch(batch);
    }
  }

  void ReportMismatch(const Batch& batch) {
    const int64_t surplus = CheckedAdd(batch.paid_minor, -batch.sums.net_minor);
    std::set<std::pair<std::string_view, int64_t>> seen;
    int64_t repeated = 0;
    for (const Payout* payout : batch.payouts) {
      const Record& row = payout->record;
      if (!seen.emplace(ReferenceOf(row), row.amount_minor).second) AddTo(repeated, CostOf(row));
    }
    const std::string explanation =
        fmt::format("the {} rows of batch {} come to {}, but {} was paid out for it", batch.sums.count, batch.name,
                    FormatMoney(batch.sums.net_minor, batch.currency),
                    batch.payouts.empty() ? "nothing" : FormatMoney(batch.paid_minor, batch.currency));
    Report("total", batch, surplus == repeated ? DiffType::kDuplicatePayout : DiffType::kBatchMismatch, explanation)
        .surplus_minor = surplus;
  }

  void CheckDate(const Batch& batch) {
    if (batch.payouts.empty() || batch.first_share == nullptr) return;
    const ReconDate paid_on = batch.payouts.back()->paid_on;
    const auto report = [&](std::string_view but, ReconDate day) {
      Report("date", batch, DiffType::kSettlementDateMismatch,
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

  Finding& Report(std::string_view aspect, const Batch& batch, DiffType type, std::string explanation) {
    Finding finding{.type = type,
                    .date = batch.date,
                    .record_count = batch.sums.count + std::ssize(batch.payouts),
                    .run_type = RunType::kSettlement,
                    .explanation = std::move(explanation)};
    if (batch.first_share != nullptr) finding.internal = batch.Total();
    for (const Payout* payout : batch.payouts) {
      if (!finding.channel) {
        finding.channel = payout->record;
      } else if (finding.others.size() < kMostOtherRecords) {
        finding.others.push_back(payout->record);
      }
    }
    result_.findings.push_back(
        {fmt::format("{} {} {}", aspect, batch.currency.code(), batch.name), std::move(finding)});
    return result_.findings.back().finding;
  }

  const ChannelStatements& statements_;
  const SettlementRules& rules_;
  const MatchRules& channel_;
  std::map<std::pair<std::string, Currency>, Batch> batches_;
  std::map<std::string, int> key_uses_;
  Settlement result_;
};

}  // namespace

int ConfidenceOf(TieRule rule) {
  switch (rule) {
    case TieRule::kDayTotal: return 90;
    case TieRule::kAmount: return 80;
    case TieRule::kAmountSum: return 60;
    case TieRule::kImplied: return 50;
    default: return 100;
  }
}

Settlement Settle(const ChannelStatements& statements, const SettlementRules& rules, const MatchRules& channel) {
  return Settler(statements, rules, channel).Run();
}

}  // namespace reckon
