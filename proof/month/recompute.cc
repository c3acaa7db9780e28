#include "proof/month/recompute.h"

#include <fmt/core.h>

#include "domain/books/reserves.h"
#include "domain/books/stated_gaps.h"
#include "proof/month/day.h"
#include "proof/month/ledger_part.h"
#include "proof/month/payouts.h"
#include "proof/month/raw_files.h"
#include "proof/statement.h"

namespace reckon::proof {
namespace {

struct CheckedSettlement {
  std::string part;
  PayoutEvidence evidence;
  std::map<std::string, TracedPayouts> traced;
};

CheckedSettlement CheckSettlement(const Parts& parts, const MonthManifest& manifest, const std::string& part,
                                  SignersWord& signers_word) {
  CheckedSettlement checked{part, ReadMonthPart<PayoutEvidence>(parts, part)};
  if (const auto& bank = checked.evidence.bank) CheckBankFiles(parts, part, *bank, signers_word);
  checked.traced = TracePayouts(checked.evidence, manifest.month, part);
  for (const PayingChannel& channel : checked.evidence.channels) {
    if (std::ranges::count(manifest.channels, channel.name, &ChannelOfManifest::name) == 0)
      signers_word.insert(
          fmt::format("the payouts of {}, which shares the bank and is not in this bundle", channel.name));
    if (!channel.choices.chosen.empty() || !channel.choices.excluded.empty())
      signers_word.insert(fmt::format("which of the bank's entries people chose for payouts of {}", channel.name));
  }
  return checked;
}

// Rows that agree in all but their place can stand for each other, so the place is left out.
std::vector<BatchShare> SharesOfDay(std::vector<BatchShare> shares, ReconDate date) {
  std::erase_if(shares, [&](const BatchShare& share) { return share.date != date; });
  for (BatchShare& share : shares) share.file_id = share.line = 0;
  std::ranges::sort(shares, {}, [](const BatchShare& s) { return std::tie(s.batch, s.currency, s.kind); });
  return shares;
}

std::vector<Record> RowsOfDay(std::vector<Record> rows, ReconDate date) {
  std::erase_if(rows, [&](const Record& row) { return row.date != date; });
  std::ranges::sort(rows, {}, [](const Record& r) { return std::tie(r.file_id, r.line, r.kind, r.channel_ref); });
  return rows;
}

class ChannelChecker {
 public:
  // `settlement` is null for a channel without payouts.
  ChannelChecker(const Parts& parts, Month month, const std::string& name, const CheckedSettlement* settlement,
                 SignersWord& signers_word)
      : parts_(parts),
        month_(month),
        settlement_(settlement),
        signers_word_(signers_word),
        result_{name, {}, ReadMonthPart<books::ChannelBooks>(parts, ChannelPart(name, kBooksPart))},
        config_(ReadSettings(parts, ChannelPart(name, kSettingsPart))) {}

  CheckedChannel Run(MatchDays match_days) && {
    if (books().start_date != config_.channel.rules.start_date)
      Refuse(Part(kBooksPart), "it has another start_date than the settings");
    FindPayingChannel();
    CheckDays(match_days);
    CheckPayouts();
    CheckDifferences();
    result_.figures = {books::RollBalancesForward(books(), ReconDate(month_), LastDayOf(month_)),
                       books::PayoutsInTransit(books(), LastDayOf(month_)), TieLedger()};
    NoteWhatIsOutside();
    return std::move(result_);
  }

 private:
  std::string Part(const char* name) const { return ChannelPart(result_.name, name); }
  const books::ChannelBooks& books() const { return result_.books; }
  void TakeOnWord(std::string_view what) { signers_word_.insert(fmt::format("{} of {}", what, result_.name)); }

  void FindPayingChannel() {
    if (settlement_ == nullptr) return;
    const auto& channels = settlement_->evidence.channels;
    const auto found = std::ranges::find(channels, result_.name, &PayingChannel::name);
    if (found == channels.end() || found->start_date != books().start_date ||
        found->timezone != config_.channel.rules.zone.name())
      Refuse(settlement_->part, fmt::format("it does not have {} with its settings", result_.name));
    paying_ = &*found;
    reports_.emplace(parts_, settlement_->part, config_, *paying_, month_, signers_word_);
  }

  void CheckDays(MatchDays match_days) {
    for (ReconDate date = std::max(ReconDate(month_), books().start_date); date <= LastDayOf(month_); ++date) {
      ReadDay read = CheckDay(parts_, result_.name, date, match_days, reports_ ? &*reports_ : nullptr, signers_word_);
      result_.days.push_back(std::move(read.day));
      const StatementSums& sums = read.sums;
      if (!books().statements.contains(date)) Refuse(Part(kBooksPart), "it lacks " + FormatDate(date));
      Compare(books().statements.at(date), sums.facts, sums, Part(kBooksPart), date);
      if (paying_ == nullptr) continue;
      const ChannelStatements& listed = paying_->statements;
      if (!listed.days.contains(date)) Refuse(settlement_->part, "it lacks " + FormatDate(date));
      Compare(SharesOfDay(listed.shares, date),
              sums.shares ? std::optional(SharesOfDay(*sums.shares, date)) : std::nullopt, sums, settlement_->part,
              date);
      Compare(RowsOfDay(listed.payout_rows, date),
              sums.payout_rows ? std::optional(RowsOfDay(*sums.payout_rows, date)) : std::nullopt, sums,
              settlement_->part, date);
      for (const PayoutDays& of_file : sums.payout_days) {
        for (const auto& [batch, day] : of_file) stated_days_[batch].insert(day);
      }
    }
  }

  template <class T>
  void Compare(const T& listed, const std::optional<T>& found, const StatementSums& sums, const std::string& part,
               ReconDate date) {
    if (found && MonthJson(listed) == MonthJson(*found)) return;
    if (found && !sums.may_differ)
      Refuse(part,
             fmt::format("what it has for {} of {} is not what the statement gives", FormatDate(date), result_.name));
    TakeOnWord("where they cannot be read as they were, the sums of the statements");
  }

  void CheckPayouts() {
    std::vector<books::KnownPayout> found;
    std::vector<books::ReportedReturn> returns;
    if (paying_ != nullptr) {
      found = settlement_->traced.at(result_.name).payouts;
      returns = books::ReturnsAmong(paying_->statements.reported);
      CheckPayoutDays();
    }
    RequireSame(AsFarAsProved(books().payouts, month_), AsFarAsProved(found, month_), Part(kBooksPart),
                "these are not the payouts that the statements and the bank's files give");
    if (!std::ranges::is_permutation(books().returns, returns))
      Refuse(Part(kBooksPart), "these are not the returned payouts that the payout reports give");
  }

  // A payout report, or a later statement, has the last word on the day of a batch's payout.
  void CheckPayoutDays() const {
    const ChannelStatements& listed = paying_->statements;
    std::set<std::string> batches;
    for (const BatchShare& share : listed.shares) {
      if (Month(share.date) == month_ && stated_days_.contains(share.batch)) batches.insert(share.batch);
    }
    for (const BatchShare& share : listed.shares) {
      if (Month(share.date) > month_) batches.erase(share.batch);
    }
    for (const Record& row : listed.payout_rows) {
      if (Month(row.date) <= month_) continue;
      batches.erase(row.payout_batch);
      batches.erase(row.channel_ref);
    }
    for (const ReportedShare& share : listed.reported) batches.erase(share.batch);
    for (const std::string& batch : batches) {
      const auto day = listed.payout_days.find(batch);
      if (day == listed.payout_days.end() || !stated_days_.at(batch).contains(day->second))
        Refuse(settlement_->part, fmt::format("the statements give the payout of {} another day", batch));
    }
  }

  // What is found must be open, or decided by a person who saw just that.
  void CheckDifferences() {
    std::set<uint64_t> known;
    ForEachDifference(parts_, Part(kDecisionsPart), [&](const Difference& difference) {
      const Finding& finding = difference.finding;
      const bool is_open = IsOpen(difference.status);
      if (is_open || difference.closed_by_person) known.insert(finding.fingerprint);
      if (Month(finding.date) > month_) return;
      if (is_open && (finding.type == DiffType::kBalanceMismatch || finding.type == DiffType::kLedgerMismatch))
        Refuse(Part(kDecisionsPart), fmt::format("the {} {} is open", Name(finding.type), difference.id));
      if (is_open || Month(finding.date) == month_) result_.differences.push_back(difference);
    });
    std::vector<Finding> found =
        Pluck(books::BalanceMismatches(books(), config_.channel.rules.zone), &SubjectFinding::finding);
    for (const SubjectFinding& overdue : books::OverdueReserves(books())) found.push_back(overdue.finding);
    if (paying_ != nullptr) std::ranges::copy(settlement_->traced.at(result_.name).findings, std::back_inserter(found));
    for (const Finding& finding : found) {
      if (Month(finding.date) != month_ || known.contains(FingerprintOf(finding))) continue;
      Refuse(Part(kDecisionsPart), fmt::format("a {} of {} is neither open nor decided: {}", Name(finding.type),
                                               FormatDate(finding.date), finding.explanation));
    }
  }

  std::optional<books::LedgerTie> TieLedger() {
    if (!parts_.all().contains(Part(kLedgerPart))) return std::nullopt;
    const LedgerEvidence ledger = ReadLedgerPart(parts_, Part(kLedgerPart));
    CheckLedgerFiles(parts_, Part(kLedgerPart), ledger, config_.channel.rules.zone, month_, signers_word_);
    if (Month(ledger.facts.rules.from) < month_)
      TakeOnWord("from before the month, the ledger's postings and balances");
    if (!ledger.facts.journals.empty() || !ledger.facts.surpluses.empty())
      TakeOnWord("where they explain the ledger's gap, the journals and differences");
    return books::TieLedger(books(), ledger.facts, LastDayOf(month_));
  }

  void NoteWhatIsOutside() {
    if (Month(books().start_date) < month_) TakeOnWord("from before the month, the sums and payouts");
    if (!books().statements.empty() && Month(books().statements.rbegin()->first) > month_)
      TakeOnWord("from after the month, the sums");
  }

  const Parts& parts_;
  const Month month_;
  const CheckedSettlement* const settlement_;
  SignersWord& signers_word_;
  CheckedChannel result_;
  const ChannelConfig config_;
  // Both are set with `settlement_`.
  const PayingChannel* paying_ = nullptr;
  std::optional<PayoutReports> reports_;
  // By batch: the days that the month's statements give its payout.
  std::map<std::string, std::set<ReconDate>> stated_days_;
};

}  // namespace

CheckedMonth Recompute(const Parts& parts, const MonthManifest& manifest, MatchDays match_days) {
  CheckedMonth month;
  std::map<std::string, CheckedSettlement> settlements;
  for (const ChannelOfManifest& channel : manifest.channels) {
    const auto& part = channel.settlement;
    if (part && !settlements.contains(*part))
      settlements[*part] = CheckSettlement(parts, manifest, *part, month.signers_word);
    month.channels.push_back(
        ChannelChecker(parts, manifest.month, channel.name, part ? &settlements.at(*part) : nullptr, month.signers_word)
            .Run(match_days));
  }
  return month;
}

}  // namespace reckon::proof
