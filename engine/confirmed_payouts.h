#pragma once

#include "domain/rules/rule.h"
#include "engine/rule_store.h"

namespace reckon::engine {

// Sets aside those loose rows of a bank's statement that are in none of `matches`, and are confirmed payouts.
void SetPayoutsAside(const RecordPool& pool, std::span<const ConfirmedPayout> payouts, absl::TimeZone zone,
                     std::vector<RuleMatch>& matches);

}  // namespace reckon::engine
