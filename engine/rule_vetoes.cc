#include "engine/rule_vetoes.h"

namespace reckon::engine {

RuleVetoes::RuleVetoes(std::span<const BrokenRecord> broken, std::span<const uint64_t> decided_fingerprints,
                       std::span<const uint64_t> repaired_claims)
    : decided_(decided_fingerprints.begin(), decided_fingerprints.end()),
      repaired_(repaired_claims.begin(), repaired_claims.end()) {
  for (const BrokenRecord& record : broken) broken_by_claim_[record.claim].push_back(record);
}

std::optional<int64_t> RuleVetoes::BrokenMatchAmong(std::span<const RecordView> records) const {
  if (broken_by_claim_.empty()) return std::nullopt;
  absl::flat_hash_map<int64_t, Side> first_side;
  for (const RecordView& record : records) {
    const auto found = broken_by_claim_.find(ClaimOf(record));
    if (found == broken_by_claim_.end()) continue;
    for (const BrokenRecord& broken : found->second) {
      const bool both_sides = first_side.try_emplace(broken.match_id, broken.side).first->second != broken.side;
      if (both_sides || (broken.alone && records.size() == 1)) return broken.match_id;
    }
  }
  return std::nullopt;
}

RuleMatchState RuleVetoes::StateOf(std::span<const RecordView> records) const {
  if (BrokenMatchAmong(records)) return RuleMatchState::kBroken;
  const bool settled = std::ranges::any_of(records, [this](const RecordView& record) {
    return (!decided_.empty() && decided_.contains(FingerprintAlone(record))) ||
           (!repaired_.empty() && repaired_.contains(ClaimOf(record)));
  });
  return settled ? RuleMatchState::kOverruled : RuleMatchState::kApplied;
}

uint64_t FingerprintAlone(const RecordView& record) {
  static const MatchRules kAnyRules;
  Group group{.members = {&record}};
  group.verdict = Judge(group.members, kAnyRules);
  return FindingOf(group).fingerprint;
}

}  // namespace reckon::engine
