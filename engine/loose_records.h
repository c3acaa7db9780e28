#pragma once

#include <functional>

#include "engine/host_finder.h"
#include "engine/rule_store.h"

namespace reckon::engine {

// All that a rule pass reads. It must outlive the pass.
struct RuleInputs {
  GroupSource& groups;
  RuleStore& store;
  const MatchRules& rules;
  const ChannelView& view;
  HostFinder& hosts;
  const std::function<void()>& keep_going;
};

// The loose records of these days, or at least all that could be in a rule match or stand in its way.
void ForEachLooseRecord(const RuleInputs& inputs, DateRange dates, const std::function<void(const RecordView&)>& visit);

// Such a match stays as it is, because pruning has taken some of its records.
inline bool IsFrozen(const StoredRuleMatch& match, const SealedDays& sealed) {
  return sealed.LostRowsWithin(match.dates.first, match.dates.last);
}

}  // namespace reckon::engine
