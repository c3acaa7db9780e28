#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>

#include "engine/rule_store.h"

namespace reckon::engine {

// What people and repairs have settled, and no rule may change.
class RuleVetoes {
 public:
  // For the records of these days.
  RuleVetoes(RuleStore& store, const MatchRules& rules, DateRange dates);

  RuleMatchState StateOf(std::span<const RecordView> records) const;
  // The id of a broken match that these records would bring back, in whole or in part.
  std::optional<int64_t> BrokenMatchAmong(std::span<const RecordView> records) const;

 private:
  using DaysByMark = std::multimap<uint64_t, ReconDate>;

  bool Bears(const RecordView& record, uint64_t mark, const DaysByMark& marks) const;

  const MatchRules& rules_;
  absl::flat_hash_map<uint64_t, std::vector<BrokenRecord>> broken_by_claim_;
  DaysByMark decided_;
  DaysByMark repaired_;
};

// Of the difference that a loose record is by itself.
uint64_t FingerprintAlone(const RecordView& record);
// Whether something that was noted of an equal record on that day is about this one.
bool IsTheSameRecord(const RecordView& record, ReconDate noted_on, const MatchRules& rules);

}  // namespace reckon::engine
