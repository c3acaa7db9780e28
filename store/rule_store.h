#pragma once

#include <memory>

#include "engine/rule_store.h"
#include "store/channels.h"

namespace reckon::store {

std::unique_ptr<engine::RuleStore> OpenRuleStore(Connection& db, const Channel& channel);

// For RuleStore::TakeDueDays. Call it in the transaction that stores the steps.
void NoteDaysDueForRules(Connection& db, const Channel& channel, std::span<const DiffChange> steps);

}  // namespace reckon::store
