#pragma once

#include <span>
#include <vector>

#include "domain/completeness.h"
#include "domain/rules/pool.h"

namespace reckon::rules {

// A record's number in order of time. It does not depend on the order of the pool.
using Place = uint32_t;

// From `begin` up to, but without, `end`.
struct Places {
  Place begin = 0;
  Place end = 0;
};

// A pool in order of time, with what the passes ask of every record, and which of them a rule has taken.
class LooseRecords {
 public:
  // Leaves out the records for which `left_out`, if it is not empty, is true.
  LooseRecords(const RecordPool& pool, const MatchRules& rules, const std::vector<bool>& left_out = {});

  Place size() const { return static_cast<Place>(facts_.size()); }
  RecordView operator[](Place place) const;
  RecordPool::Index IndexOf(Place place) const { return facts_[place].index; }
  const MatchRules& rules() const { return rules_; }

  bool IsTheirs(Place place) const { return facts_[place].side == Side::kChannel; }
  int64_t AmountOf(Place place) const { return facts_[place].amount_minor; }
  Currency CurrencyOf(Place place) const { return facts_[place].currency; }
  // Equal for records that may belong together by their kind, currency and account.
  uint64_t ScopeOf(Place place) const { return facts_[place].scope; }
  // That of the refunds which have the currency and account of that record.
  uint64_t ScopeOfRefundsBeside(Place place) const;
  // Negative if `to` is the earlier.
  int DaysFrom(Place from, Place to) const { return facts_[to].day - facts_[from].day; }
  int DaysBetween(Place a, Place b) const { return std::abs(DaysFrom(a, b)); }
  Duration TimeBetween(Place a, Place b) const { return std::chrono::abs(facts_[a].time - facts_[b].time); }
  Places Around(Place place, int days) const;
  int64_t SumOf(std::span<const Place> places) const;

  bool BothSidesHaveOtherReferences() const { return any_other_reference_[0] && any_other_reference_[1]; }

  bool IsTaken(Place place) const { return taken_[place]; }
  void Take(Place place) { taken_[place] = true; }

 private:
  struct Facts {
    const char* packed;
    int64_t amount_minor;
    uint64_t scope;
    Instant time;
    int32_t day;
    RecordPool::Index index;
    Currency currency;
    Side side;
  };

  const MatchRules& rules_;
  std::vector<Facts> facts_;
  // Each day that has records, and its first.
  std::vector<std::pair<int32_t, Place>> days_;
  std::vector<bool> taken_;
  // By side.
  std::array<bool, 2> any_other_reference_{};
};

}  // namespace reckon::rules
