#pragma once

#include <map>

#include "engine/rule_store.h"

namespace reckon::engine {

// The loose records that the rules leave alone: those that a person has decided on, the rows that a repair was stored
// for, and the rows of broken matches. Our records of a broken match may still be paid by other rows.
class HeldRecords {
 public:
  // For the records of these days.
  HeldRecords(RuleStore& store, const MatchRules& rules, DateRange dates);

  bool Holds(const RecordView& record) const;

 private:
  using DaysByMark = std::multimap<uint64_t, ReconDate>;

  bool Bears(const RecordView& record, uint64_t mark, const DaysByMark& marks) const;

  const MatchRules& rules_;
  DaysByMark fingerprints_;
  DaysByMark claims_;
};

// The difference that a loose record is by itself.
Finding FindingAlone(const RecordView& record);
uint64_t FingerprintAlone(const RecordView& record);
// Whether something that was noted of an equal record on that day is about this one.
bool IsTheSameRecord(const RecordView& record, ReconDate noted_on, const MatchRules& rules);

}  // namespace reckon::engine
