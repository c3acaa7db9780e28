#pragma once

#include <memory>

#include "engine/rule_store.h"
#include "store/channels.h"

namespace reckon::store {

std::unique_ptr<engine::RuleStore> OpenRuleStore(Connection& db, const Channel& channel);

}  // namespace reckon::store
