#include "engine/held_records.h"

namespace reckon::engine {

bool BearsOnRules(const DiffChange& step) {
  using enum DiffEvent;
  if (step.after.finding.run_type != RunType::kMatching) return false;
  switch (step.event) {
    case kIgnore:
    case kSettleByHand:
    case kRefundApplied:
    case kTakeBack:
    case kMakeVoid:
    case kRestoreDecision:
    case kStoreIntent: return true;
    case kOpen: return step.after.predecessor_id.has_value();
    // A statement has taken a decided live difference over, and its row is held from now on.
    case kAnnotate: return step.after.closed_by_person && step.actor == kSystemActor;
    default: return false;
  }
}

HeldRecords::HeldRecords(RuleStore& store, const MatchRules& rules, DateRange dates) : rules_(rules) {
  const DateRange near = dates.Widened(rules.lookback_days);
  for (const auto& [fingerprint, date] : store.DecidedWithin(near)) fingerprints_.emplace(fingerprint, date);
  for (const auto& [claim, date] : store.RepairedWithin(near)) claims_.emplace(claim, date);
  for (const BrokenRecord& record : store.BrokenRecords()) {
    // The first is one of ours only if a rule had set it aside.
    if (record.side == Side::kChannel || record.is_first) claims_.emplace(record.claim, record.date);
  }
}

bool HeldRecords::Bears(const RecordView& record, uint64_t mark, const DaysByMark& marks) const {
  const auto [first, end] = marks.equal_range(mark);
  return std::any_of(first, end, [&](const auto& entry) { return IsTheSameRecord(record, entry.second, rules_); });
}

bool HeldRecords::Holds(const RecordView& record) const {
  return (!fingerprints_.empty() && Bears(record, FingerprintAlone(record), fingerprints_)) ||
         (!claims_.empty() && Bears(record, ClaimOf(record), claims_));
}

// A correction may move a record to another day. But a standing order gives equal rows, week after week.
bool IsTheSameRecord(const RecordView& record, ReconDate noted_on, const MatchRules& rules) {
  const bool may_recur = rules.payers_choose_references && record.side == Side::kChannel && record.channel_ref.empty();
  return std::abs(record.date - noted_on) <= (may_recur ? 0 : rules.lookback_days);
}

Finding FindingAlone(const RecordView& record) {
  static const MatchRules kAnyRules;
  Group group{.members = {&record}};
  group.verdict = Judge(group.members, kAnyRules);
  return FindingOf(group);
}

uint64_t FingerprintAlone(const RecordView& record) { return FindingAlone(record).fingerprint; }

}  // namespace reckon::engine
