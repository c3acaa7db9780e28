#include "domain/bank_matching.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>
#include <tuple>

#include "domain/amount_matching.h"
#include "domain/bank_debits.h"
#include "domain/bank_returns.h"
#include "domain/day_ranges.h"
#include "domain/payout_references.h"

namespace reckon {
namespace {

bool IsCredit(const BankLine& entry) { return entry.signed_minor > 0; }

// What the entries of some payouts that arrived together come to.
struct Receipt {
  int64_t sent = 0;
  int64_t kept = 0;
  int64_t charges = 0;
  int64_t credits = 0;
  int64_t returns = 0;
  bool other_currency = false;
};

class BankMatcher {
 public:
  BankMatcher(std::span<const ExpectedPayout> payouts, const BankAccountFacts& bank)
      : payouts_(payouts),
        bank_(bank),
        bookings_(bank.entries),
        references_(payouts),
        arrivals_(payouts.size()),
        taken_(bank.entries.size()) {
    for (size_t i = 0; i < payouts.size(); ++i) {
      arrivals_[i].lead = i;
      for (const uint64_t identity : payouts[i].chosen) choosers_[identity].push_back(i);
    }
  }

  // For an entry that is another payout's already.
  void Withhold(size_t entry) {
    taken_[entry] = true;
    for (const size_t other : bookings_.Sharing(entry)) taken_[other] = true;
  }

  std::vector<Arrival> Run(PayoutState unless_known) && {
    TieByReference();
    TieByAmount();
    TieNamelessReturns();
    TieCancelledReturns();
    std::vector<std::vector<size_t>> members(payouts_.size());
    for (size_t i = 0; i < payouts_.size(); ++i) members[arrivals_[i].lead = LeadOf(i)].push_back(i);
    FindCoveredDays();
    for (size_t lead = 0; lead < payouts_.size(); ++lead) {
      if (members[lead].empty()) continue;
      Judge(members[lead], unless_known);
      for (const size_t i : members[lead]) arrivals_[i].state = arrivals_[lead].state;
    }
    return std::move(arrivals_);
  }

 private:
  const Payout& At(size_t i) const { return *payouts_[i].payout; }

  size_t LeadOf(size_t i) {
    while (arrivals_[i].lead != i) i = arrivals_[i].lead = arrivals_[arrivals_[i].lead].lead;
    return i;
  }

  // The earliest payout leads, so that a finding keeps its subject when others join.
  void Tie(const std::vector<size_t>& payouts, size_t entry, TieRule rule) {
    const auto order = [&](size_t i) { return std::tuple(At(i).paid_on, std::string_view(At(i).key), i); };
    for (const size_t i : payouts) {
      const size_t a = LeadOf(i);
      const size_t b = LeadOf(payouts.front());
      const bool a_leads = order(a) < order(b);
      arrivals_[a_leads ? b : a].lead = a_leads ? a : b;
      if (IsCredit(bank_.entries[entry]) && arrivals_[i].rule != TieRule::kByHand) arrivals_[i].rule = rule;
    }
    arrivals_[payouts.front()].entries.push_back(entry);
    Withhold(entry);
  }

  // A bank quotes the reference on its fee for the transfer too.
  bool TakesBack(const BankLine& debit, const std::vector<size_t>& payouts) const {
    const auto sizeable = [&](size_t i) { return -debit.signed_minor > At(i).record.amount_minor / 2; };
    return !debit.is_bank_charge && (debit.is_reversal || std::ranges::any_of(payouts, sizeable));
  }

  std::vector<size_t> ChoosersOf(size_t e) const {
    std::vector<size_t> payouts;
    const auto add = [&](uint64_t identity) {
      const auto found = choosers_.find(identity);
      if (found != choosers_.end()) payouts.insert(payouts.end(), found->second.begin(), found->second.end());
    };
    add(bank_.entries[e].identity);
    std::ranges::for_each(bank_.entries[e].aliases, add);
    return payouts;
  }

  // Ties the entry to the payouts that it names, and to those that people chose it for.
  void TieNamed(std::vector<size_t> named, size_t e) {
    const BankLine& entry = bank_.entries[e];
    std::erase_if(named, [&](size_t i) { return payouts_[i].Excludes(entry); });
    const std::vector<size_t> choosers = ChoosersOf(e);
    for (const size_t i : choosers) {
      if (IsCredit(entry)) arrivals_[i].rule = TieRule::kByHand;
      named.push_back(i);
    }
    if (named.empty() || taken_[e]) return;
    if (choosers.empty() && IsCredit(entry) && entry.is_reversal) {
      returned_credits_.emplace_back(named.front(), e);
    } else if (!choosers.empty() || IsCredit(entry) || TakesBack(entry, named)) {
      Tie(named, e, TieRule::kReference);
    }
  }

  void TieByReference() {
    for (size_t e = 0; e < bank_.entries.size(); ++e) {
      if (bookings_.WholeOf(e)) continue;
      bookings_.PartsOf(e).empty() ? TieNamed(references_.NamedBy(bank_.entries[e]), e) : TieWholeOrParts(e);
    }
  }

  bool IsAmountOf(const std::set<size_t>& payouts, const BankLine& entry) const {
    int64_t sent = 0;
    for (const size_t i : payouts) sent = CheckedAdd(sent, At(i).record.amount_minor);
    return Explains(*payouts_[*payouts.begin()].rules, entry.currency, sent, std::abs(entry.signed_minor),
                    entry.charges_minor, 1);
  }

  void TieWholeOrParts(size_t whole) {
    std::map<size_t, std::vector<size_t>> named_by_part;
    std::set<size_t> in_parts;
    bool part_is_chosen = false;
    for (const size_t part : bookings_.PartsOf(whole)) {
      const auto& named = named_by_part[part] = references_.NamedBy(bank_.entries[part]);
      in_parts.insert(named.begin(), named.end());
      part_is_chosen |= !ChoosersOf(part).empty();
    }
    std::set<size_t> all = in_parts;
    for (const size_t i : references_.NamedBy(bank_.entries[whole])) all.insert(i);
    const auto tie_whole = [&] { TieNamed({all.begin(), all.end()}, whole); };
    if (!ChoosersOf(whole).empty()) return tie_whole();

    const bool may_be_whole = !all.empty() && !part_is_chosen && !bookings_.IsMixed(whole);
    // Payouts that each have a part of their own are judged apart.
    const bool apart = all.size() > 1 && all == in_parts &&
                       std::ranges::none_of(named_by_part, [](const auto& part) { return part.second.empty(); });
    if (may_be_whole && !apart && IsAmountOf(all, bank_.entries[whole])) return tie_whole();

    // A payout that only the booking names takes a part of its amount that names nothing.
    std::multimap<int64_t, size_t> nameless;
    for (const auto& [part, named] : named_by_part) {
      const BankLine& entry = bank_.entries[part];
      if (named.empty() && entry.is_reversal == bank_.entries[whole].is_reversal && ChoosersOf(part).empty())
        nameless.emplace(std::abs(entry.signed_minor), part);
    }
    bool any_named = !in_parts.empty();
    for (const size_t i : all) {
      const auto part = nameless.find(At(i).record.amount_minor);
      if (in_parts.contains(i) || part == nameless.end()) continue;
      named_by_part[nameless.extract(part).mapped()].push_back(i);
      any_named = true;
    }
    if (may_be_whole && !any_named) return tie_whole();
    for (auto& [part, named] : named_by_part) TieNamed(std::move(named), part);
  }

  bool IsFree(size_t e) const { return !taken_[e] && !bank_.entries[e].is_bank_charge && !bookings_.IsMixed(e); }

  void TieByAmount() {
    std::vector<size_t> open;
    for (size_t i = 0; i < payouts_.size(); ++i) {
      if (!arrivals_[i].rule && !At(i).reversal) open.push_back(i);
    }
    std::vector<size_t> free;
    for (size_t e = 0; e < bank_.entries.size(); ++e) {
      const BankLine& entry = bank_.entries[e];
      if (IsCredit(entry) && !entry.is_reversal && IsFree(e)) free.push_back(e);
    }
    AmountMatches found = MatchByAmount(payouts_, std::move(open), bank_.entries, bookings_, std::move(free));
    for (const auto& [payouts, entry] : found.matches) {
      Tie(payouts, entry, payouts.size() == 1 ? TieRule::kAmount : TieRule::kAmountSum);
    }
    for (auto& [payout, entries] : found.ambiguous) {
      arrivals_[payout].state = PayoutState::kAmbiguous;
      arrivals_[payout].suggestions = std::move(entries);
    }
    for (auto& [payout, entries] : found.late) arrivals_[payout].suggestions = std::move(entries);
  }

  std::vector<ArrivedPayouts> Arrived() {
    std::vector<ArrivedPayouts> groups(payouts_.size());
    for (size_t i = 0; i < payouts_.size(); ++i) {
      ArrivedPayouts& group = groups[LeadOf(i)];
      group.lead = LeadOf(i);
      group.members.push_back(i);
      std::ranges::copy(arrivals_[i].entries, std::back_inserter(group.entries));
    }
    std::erase_if(groups, [](const ArrivedPayouts& group) { return group.entries.empty(); });
    return groups;
  }

  void TieNamelessReturns() {
    std::vector<size_t> returns;
    for (size_t e = 0; e < bank_.entries.size(); ++e) {
      if (bank_.entries[e].signed_minor < 0 && bank_.entries[e].is_reversal && IsFree(e)) returns.push_back(e);
    }
    if (returns.empty()) return;
    const ReturnMatches found = MatchReturns(payouts_, Arrived(), bank_.entries, bookings_, std::move(returns));
    for (const auto& [leads, entry] : found.matches) Tie(leads, entry, TieRule::kAmount);
    for (const auto& [lead, entries] : found.doubts) doubts_[LeadOf(lead)].insert(entries.begin(), entries.end());
  }

  // Money that comes back is no payout, whatever it quotes. It counts only where it cancels a debit of the payout.
  void TieCancelledReturns() {
    if (returned_credits_.empty()) return;
    std::multiset<std::pair<size_t, int64_t>> debits;
    for (const ArrivedPayouts& group : Arrived()) {
      for (const size_t e : group.entries) debits.emplace(group.lead, -bank_.entries[e].signed_minor);
    }
    for (const auto& [payout, e] : returned_credits_) {
      if (debits.extract({LeadOf(payout), bank_.entries[e].signed_minor})) arrivals_[payout].entries.push_back(e);
    }
  }

  void FindCoveredDays() {
    for (const BankStatement& statement : bank_.statements) {
      has_downloads_ |= statement.kind == BankStatementKind::kDownload;
      if (statement.kind == BankStatementKind::kInterim) continue;
      // A download of one unfinished day still reaches the day before, so that daily ones can show a missing payout.
      const ReconDate reached = statement.CompleteTo().value_or(statement.first_day - 1);
      complete_days_.Add(statement.first_day, reached);
      for (const Currency currency : {statement.currency, Currency()}) {
        auto& [first, last] = covered_.try_emplace(currency, statement.first_day, reached).first->second;
        first = std::min(first, statement.first_day);
        last = std::max(last, reached);
      }
    }
  }

  // A statement that is missing in between is reported as a gap, and must not hide a payout that never came.
  bool IsOverdue(const Payout& payout) const {
    auto covered = covered_.find(payout.record.currency);
    if (covered == covered_.end()) covered = covered_.find(Currency());
    return covered != covered_.end() && covered->second.first <= payout.paid_on &&
           payout.due_on <= covered->second.second;
  }

  // Downloads have no balances that would show a gap between them.
  std::string WhyNotReceived(const Payout& payout) const {
    const bool has_gap = has_downloads_ && !complete_days_.Contains(payout.paid_on, payout.due_on);
    return fmt::format("it was paid out on {}, and {} by {}{}", FormatDate(payout.paid_on),
                       has_gap ? "no file of the bank has it" : "the bank had not booked it", FormatDate(payout.due_on),
                       has_gap ? "; some of those days are in no download, or only in part" : "");
  }

  Receipt ReceiptOf(const std::vector<size_t>& members, const Arrival& arrival) const {
    Receipt receipt;
    const Currency currency = At(arrival.lead).record.currency;
    for (const size_t i : members) {
      receipt.sent = CheckedAdd(receipt.sent, At(i).record.amount_minor);
      receipt.other_currency |= At(i).record.currency != currency;
    }
    for (const size_t e : arrival.entries) {
      const BankLine& entry = bank_.entries[e];
      receipt.other_currency |= entry.currency != currency;
      receipt.kept = CheckedAdd(receipt.kept, entry.signed_minor);
      if (IsCredit(entry)) receipt.charges = CheckedAdd(receipt.charges, entry.charges_minor);
      ++(IsCredit(entry) ? receipt.credits : receipt.returns);
    }
    return receipt;
  }

  void Judge(const std::vector<size_t>& members, PayoutState unless_known) {
    const size_t lead = arrivals_[members.front()].lead;
    Arrival& arrival = arrivals_[lead];
    for (const size_t i : members) {
      if (i != lead) std::ranges::copy(std::exchange(arrivals_[i].entries, {}), std::back_inserter(arrival.entries));
    }
    std::ranges::sort(arrival.entries);

    const Payout& payout = At(lead);
    const auto reversed = std::ranges::find_if(members, [&](size_t i) { return At(i).reversal.has_value(); });
    if (reversed != members.end()) {
      const Record& reversal = *At(*reversed).reversal;
      Report(members, PayoutState::kReturned, DiffType::kPayoutReturned,
             "the channel took the payout back on " + FormatDate(reversal.date))
          .others.push_back(reversal);
    } else if (!arrival.entries.empty()) {
      JudgeReceipt(members, arrival);
    } else if (arrival.state == PayoutState::kAmbiguous) {
      Report(members, PayoutState::kAmbiguous, DiffType::kAmbiguousMatch,
             "no entry at the bank names the payout, and by amount it can be matched in more than one way");
    } else if (IsOverdue(payout)) {
      Report(members, PayoutState::kNotReceived, DiffType::kPayoutNotReceived, WhyNotReceived(payout)).surplus_minor =
          -payout.record.amount_minor;
    } else {
      arrival.state = unless_known;
    }
  }

  void JudgeReceipt(const std::vector<size_t>& members, Arrival& arrival) {
    const Receipt receipt = ReceiptOf(members, arrival);
    const Currency currency = At(arrival.lead).record.currency;
    if (receipt.other_currency) {
      Report(members, PayoutState::kAmountMismatch, DiffType::kBankAmountMismatch,
             "the payout and what the bank booked for it are in different currencies");
      return;
    }
    const auto explains = [&](int64_t received, int64_t charges, int64_t credits) {
      return Explains(*payouts_[arrival.lead].rules, currency, receipt.sent, received, charges, credits);
    };
    if (receipt.kept > 0 && explains(receipt.kept, receipt.charges, receipt.credits - receipt.returns)) {
      arrival.state = PayoutState::kReceived;
      arrival.deducted_minor = receipt.sent - receipt.kept;
      if (doubts_.contains(arrival.lead)) {
        Report(members, PayoutState::kAmbiguous, DiffType::kAmbiguousMatch,
               "it arrived, but the bank then sent money back, and does not say whether it was this payout");
      }
      return;
    }
    const bool whole_in_one = std::ranges::any_of(arrival.entries, [&](size_t e) {
      return explains(bank_.entries[e].signed_minor, bank_.entries[e].charges_minor, 1);
    });
    const auto report = [&](PayoutState state, DiffType type, std::string_view what) {
      Report(members, state, type,
             fmt::format("{}: {} was paid out, and the bank holds {}", what, FormatMoney(receipt.sent, currency),
                         FormatMoney(receipt.kept, currency)))
          .surplus_minor = CheckedAdd(receipt.kept, -receipt.sent);
    };
    if (receipt.returns > 0 && receipt.kept < receipt.sent) {
      report(PayoutState::kReturned, DiffType::kPayoutReturned, "the bank sent it back");
    } else if (whole_in_one && receipt.kept > receipt.sent) {
      report(PayoutState::kDuplicate, DiffType::kDuplicatePayout, "it arrived more than once");
    } else {
      report(PayoutState::kAmountMismatch, DiffType::kBankAmountMismatch,
             "no stated fee or tax explains the difference");
    }
  }

  Finding& Report(const std::vector<size_t>& members, PayoutState state, DiffType type, std::string explanation) {
    Arrival& arrival = arrivals_[arrivals_[members.front()].lead];
    arrival.state = state;
    const Record& row = At(arrival.lead).record;
    Finding& finding =
        arrival.finding.emplace(Finding{.type = type,
                                        .date = row.date,
                                        .channel = row,
                                        .record_count = std::ssize(members) + std::ssize(arrival.entries),
                                        .run_type = RunType::kBank,
                                        .explanation = std::move(explanation)});
    const auto add = [&](const Record& record) {
      if (finding.others.size() < kMostOtherRecords) finding.others.push_back(record);
    };
    for (const size_t e : arrival.entries) {
      const Record entry = bank_.entries[e].AsRecord(bank_.zone);
      if (finding.internal) add(entry);
      if (!finding.internal) finding.internal = entry;
    }
    for (const size_t i : members) {
      if (i != arrival.lead) add(At(i).record);
    }
    const auto doubts = doubts_.find(arrival.lead);
    if (doubts != doubts_.end() && state != PayoutState::kReturned) {
      arrival.suggestions.assign(doubts->second.begin(), doubts->second.end());
    } else if (state != PayoutState::kAmbiguous) {
      return finding;
    }
    for (const size_t e : arrival.suggestions) add(bank_.entries[e].AsRecord(bank_.zone));
    finding.record_count += std::ssize(arrival.suggestions);
    return finding;
  }

  std::span<const ExpectedPayout> payouts_;
  const BankAccountFacts& bank_;
  const BankBookings bookings_;
  const PayoutReferences references_;
  std::vector<Arrival> arrivals_;
  std::vector<bool> taken_;
  absl::flat_hash_map<uint64_t, std::vector<size_t>> choosers_;
  // Credits that are returns, each after the payout that it names.
  std::vector<std::pair<size_t, size_t>> returned_credits_;
  // By lead: returns that may or may not be of its payouts.
  std::map<size_t, std::set<size_t>> doubts_;
  // The first and the last day that statements reach, in each currency and, under no currency, in any.
  std::map<Currency, std::pair<ReconDate, ReconDate>> covered_;
  DayRanges complete_days_;
  bool has_downloads_ = false;
};

// For negative payouts. The entries of the `earlier` arrivals are not theirs.
std::vector<Arrival> MatchDebits(std::span<const ExpectedPayout> payouts, const BankAccountFacts& bank,
                                 std::span<const Arrival> earlier, PayoutState unless_known) {
  const DebitsAsCredits mirror(payouts, bank);
  BankMatcher matcher(mirror.payouts(), mirror.bank());
  for (const Arrival& arrival : earlier) {
    for (const size_t e : arrival.entries) matcher.Withhold(e);
  }
  std::vector<Arrival> arrivals = std::move(matcher).Run(unless_known);
  for (size_t i = 0; i < arrivals.size(); ++i) mirror.TurnBack(i, arrivals[i]);
  return arrivals;
}

}  // namespace

bool ExpectedPayout::Excludes(const BankLine& entry) const {
  return std::ranges::any_of(excluded, [&](uint64_t identity) {
    return identity == entry.identity || std::ranges::count(entry.aliases, identity) > 0;
  });
}

std::vector<Arrival> MatchPayouts(std::span<const ExpectedPayout> payouts, const BankAccountFacts* bank) {
  const BankAccountFacts none;
  const BankAccountFacts& account = bank != nullptr ? *bank : none;
  const PayoutState unless_known = bank != nullptr ? PayoutState::kAwaited : PayoutState::kNotFollowed;
  std::vector<Arrival> arrivals(payouts.size());
  for (const bool negative : {false, true}) {
    std::vector<size_t> places;
    std::vector<ExpectedPayout> some;
    for (size_t i = 0; i < payouts.size(); ++i) {
      if ((payouts[i].payout->record.amount_minor < 0) != negative) continue;
      places.push_back(i);
      some.push_back(payouts[i]);
    }
    if (some.empty()) continue;
    std::vector<Arrival> found =
        negative ? MatchDebits(some, account, arrivals, unless_known) : BankMatcher(some, account).Run(unless_known);
    for (size_t k = 0; k < found.size(); ++k) {
      found[k].lead = places[found[k].lead];
      arrivals[places[k]] = std::move(found[k]);
    }
  }
  return arrivals;
}

}  // namespace reckon
