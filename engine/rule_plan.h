#pragma once

#include "engine/loose_records.h"

namespace reckon::engine {

// What the rules make of the loose records of some days. It changes nothing.
class RulePlan {
 public:
  enum class Held : uint8_t { kLeftAlone, kMatchedToo };

  RulePlan(const RuleInputs& inputs, DateRange dates, Held held = Held::kLeftAlone);

  const RecordPool& pool() const { return pool_; }
  // Those that were left alone.
  const RecordPool& held() const { return held_; }
  size_t size() const { return matches_.size(); }
  // Only its identity and its days, which is quick.
  StoredRuleMatch Outline(size_t index) const;
  // All but its id. It points into this plan.
  NewRuleMatch Judge(size_t index) const;

 private:
  const MatchRules& rules_;
  RecordPool pool_;
  RecordPool held_;
  std::vector<RuleMatch> matches_;
};

// From the first day with a statement or a record to the last.
DateRange DaysWithData(const ChannelView& view);
// How many days apart two records can be, if one directly bears on the other.
int DaysOfInfluence(const MatchRules& rules);

}  // namespace reckon::engine
