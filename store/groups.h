#pragma once

#include "engine/result_store.h"
#include "store/channels.h"
#include "store/difference_writer.h"

// The groups that the second level has stored.
namespace reckon::store {

// As engine::ResultStore describes them.
std::vector<engine::GroupPast> LockPasts(Connection& db, std::span<const engine::StoredGroup> groups);
std::vector<engine::GroupPlace> ApplyGroupChanges(Connection& db, const Channel& channel,
                                                  const engine::GroupChanges& changes, DifferenceWriter& writer);
std::vector<engine::GroupPlace> Regroup(Connection& db, const Channel& channel,
                                        const std::function<MatchKey(const Difference&)>& key_of);

// In order: the hashes of all that the statement's first level left over, and of every stored group with its day.
std::vector<RefHash> HashesJudgedWith(Connection& db, const Channel& channel, const engine::Statement& statement);
// In order: the differences of the day, and those of other days that some of its records are in.
std::vector<int64_t> DifferencesTouching(Connection& db, const Channel& channel, ReconDate date);

// The outcome that a stored group gives to its members of one day and side that need a match.
struct StoredOutcome {
  ReconDate date;
  Side side = Side::kChannel;
  Outcome outcome = Outcome::kMatched;
  // The group's latest difference.
  std::optional<int64_t> diff_id;
};

std::vector<StoredOutcome> OutcomesOfKey(Connection& db, const Channel& channel, const MatchKey& key);

}  // namespace reckon::store
