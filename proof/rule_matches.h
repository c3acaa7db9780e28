#pragma once

#include <absl/container/flat_hash_map.h>

#include "engine/loose_records.h"
#include "proof/contents.h"

// A day's rule matches in its bundle: with the loose records of the days around, from which they can be found again.
namespace reckon::proof {

void AddRuleMatches(store::Connection& db, const store::Channel& channel, const engine::ChannelView& view,
                    ReconDate date, Parts& parts);

// The identities of the day's loose records that the rules had to leave alone.
std::set<uint64_t> ReadHeld(const Parts& parts);

// By identity, for the other loose records of the day, which `pool` holds. It runs the rules again, and throws
// InputRefused unless they give the matches that the bundle lists. Only for a payout does it take the bundle's word.
// Every role has the finding of its match, since the record that leads may be of another day.
absl::flat_hash_map<uint64_t, engine::RuleRole> FindRolesAgain(const Parts& parts, ReconDate date,
                                                               const MatchRules& rules, RecordPool& pool);

}  // namespace reckon::proof
