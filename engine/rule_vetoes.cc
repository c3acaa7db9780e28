#include "engine/rule_vetoes.h"

namespace reckon::engine {

RuleVetoes::RuleVetoes(RuleStore& store, const MatchRules& rules, DateRange dates) : rules_(rules) {
  const DateRange near = dates.Widened(rules.lookback_days);
  for (const BrokenRecord& record : store.BrokenRecords()) broken_by_claim_[record.claim].push_back(record);
  for (const auto& [fingerprint, date] : store.DecidedWithin(near)) decided_.emplace(fingerprint, date);
  for (const auto& [claim, date] : store.RepairedWithin(near)) repaired_.emplace(claim, date);
}

bool RuleVetoes::Bears(const RecordView& record, uint64_t mark, const DaysByMark& marks) const {
  const auto [first, end] = marks.equal_range(mark);
  return std::any_of(first, end, [&](const auto& entry) { return IsTheSameRecord(record, entry.second, rules_); });
}

std::optional<int64_t> RuleVetoes::BrokenMatchAmong(std::span<const RecordView> records) const {
  if (broken_by_claim_.empty()) return std::nullopt;
  absl::flat_hash_map<int64_t, Side> first_side;
  for (const RecordView& record : records) {
    const auto found = broken_by_claim_.find(ClaimOf(record));
    if (found == broken_by_claim_.end()) continue;
    for (const BrokenRecord& broken : found->second) {
      const bool both_sides = first_side.try_emplace(broken.match_id, broken.side).first->second != broken.side;
      if (both_sides || (broken.alone && records.size() == 1 && IsTheSameRecord(record, broken.date, rules_)))
        return broken.match_id;
    }
  }
  return std::nullopt;
}

RuleMatchState RuleVetoes::StateOf(std::span<const RecordView> records) const {
  if (BrokenMatchAmong(records)) return RuleMatchState::kBroken;
  const bool settled = std::ranges::any_of(records, [this](const RecordView& record) {
    return (!decided_.empty() && Bears(record, FingerprintAlone(record), decided_)) ||
           (!repaired_.empty() && Bears(record, ClaimOf(record), repaired_));
  });
  return settled ? RuleMatchState::kOverruled : RuleMatchState::kApplied;
}

// A correction may move a record to another day. But a standing order gives equal rows, week after week.
bool IsTheSameRecord(const RecordView& record, ReconDate noted_on, const MatchRules& rules) {
  const bool may_recur = rules.payers_choose_references && record.side == Side::kChannel && record.channel_ref.empty();
  return std::abs(record.date - noted_on) <= (may_recur ? 0 : rules.lookback_days);
}

uint64_t FingerprintAlone(const RecordView& record) {
  static const MatchRules kAnyRules;
  Group group{.members = {&record}};
  group.verdict = Judge(group.members, kAnyRules);
  return FindingOf(group).fingerprint;
}

}  // namespace reckon::engine
