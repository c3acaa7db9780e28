#pragma once

#include <map>
#include <span>
#include <vector>

#include "engine/result_store.h"
#include "store/channels.h"

// Pairs of one-sided differences that a person has matched. Such a decision binds to the records of both.
namespace reckon::store {

void AddManualMatch(Connection& db, int64_t diff_id, int64_t other_diff_id);
// For those of the differences that were closed by a match.
std::map<int64_t, engine::ManualMatch> FindManualMatches(Connection& db, std::span<const int64_t> diff_ids);
// Ends the matches of these differences. Returns the groups of their other halves, which must be judged again.
std::vector<engine::GroupPlace> LapseManualMatches(Connection& db, std::span<const int64_t> diff_ids);
// As engine::ResultStore::ReviveMatches.
std::vector<engine::GroupPlace> ReviveManualMatches(Connection& db, const Channel& channel, Instant since);
// The other halves stay, as lapsed.
void ForgetManualMatches(Connection& db, std::span<const int64_t> diff_ids);

}  // namespace reckon::store
