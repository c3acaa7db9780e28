#pragma once

#include "engine/rule_store.h"

namespace reckon::engine {

// It is no rule of the configuration, and comes after them all.
inline constexpr std::string_view kPayoutRule = "payout";

// Sets aside those loose rows of a bank's statement that are in none of `matches`, and are confirmed payouts.
void SetPayoutsAside(const RecordPool& pool, std::span<const ConfirmedPayout> payouts, absl::TimeZone zone,
                     std::vector<RuleMatch>& matches);

}  // namespace reckon::engine
