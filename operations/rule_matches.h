#pragma once

#include "operations/access.h"
#include "store/rule_matches.h"

namespace reckon::operations {

struct BrokenMatch {
  const store::Channel* channel = nullptr;
  store::ListedRuleMatch match;
};

// Parts the records of a rule match for good, and judges them again. Follow it with a refresh of the channel, which
// hands their differences to people. Throws DiffConflict if it is broken already.
BrokenMatch BreakRuleMatch(Resources& resources, const Caller& caller, int64_t id, const std::string& reason);

// Whether every day that is not sealed was last judged by the rules that this process has.
bool IsJudgedByItsRules(store::Connection& db, const store::Channel& channel);

}  // namespace reckon::operations
