#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "engine/rule_store.h"

namespace reckon::engine {

// What people and repairs have settled, and no rule may change.
class RuleVetoes {
 public:
  RuleVetoes(std::span<const BrokenRecord> broken, std::span<const uint64_t> decided_fingerprints,
             std::span<const uint64_t> repaired_claims);

  RuleMatchState StateOf(std::span<const RecordView> records) const;
  // The id of a broken match that these records would bring back, in whole or in part.
  std::optional<int64_t> BrokenMatchAmong(std::span<const RecordView> records) const;

 private:
  absl::flat_hash_map<uint64_t, std::vector<BrokenRecord>> broken_by_claim_;
  absl::flat_hash_set<uint64_t> decided_;
  absl::flat_hash_set<uint64_t> repaired_;
};

// Of the difference that a loose record is by itself.
uint64_t FingerprintAlone(const RecordView& record);

}  // namespace reckon::engine
