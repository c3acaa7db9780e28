#pragma once

#include <absl/container/flat_hash_map.h>

#include "engine/loose_records.h"
#include "proof/contents.h"

// A day's rule matches in its bundle: with the loose records of the days around, from which they can be found again.
namespace reckon::proof {

void AddRuleMatches(store::Connection& db, const store::Channel& channel, const engine::ChannelView& view,
                    ReconDate date, Parts& parts);

// By the identity of each loose record of the day, which `pool` holds. It runs the rules again, and throws InputRefused
// unless they give the matches that the bundle lists. Only for a payout, or for a match that does not count, does it
// take the bundle's word. Every role has the finding of its match, since the record that leads may be of another day.
absl::flat_hash_map<uint64_t, engine::RuleRole> FindRolesAgain(const Parts& parts, ReconDate date,
                                                               const MatchRules& rules, RecordPool& pool);

}  // namespace reckon::proof
