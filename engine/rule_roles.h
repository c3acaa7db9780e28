#pragma once

#include "engine/rule_store.h"

// How a rule match changes the groups of its records. They stay groups of their own, each under its key.
namespace reckon::engine {

// Null unless the rules look at the group. A bank has no statement for every day, so there they also look at the
// merchant's records of the days without one.
const RecordView* RecordForRules(const Group& group, const MatchRules& rules);

void TakeRole(Group& group, RuleRole role);
// For each group whose record is in a stored match.
void TakeStoredRoles(std::span<Group> groups, RuleStore& store, const MatchRules& rules);

// The same for the same records, in any order.
uint64_t IdentityOf(const RecordPool& pool, const RuleMatch& match);

}  // namespace reckon::engine
