#pragma once

#include "engine/lone_store.h"

// Gives one day's lone records their outcomes. One that is released leaves its list, and is left over like any other.
namespace reckon::engine {

struct LoneInputs {
  LoneStore& store;
  GroupSource& groups;
  const MatchRules& rules;
  const ChannelView& view;
  const std::function<void()>& keep_going;
};

// Keeps the rows that are suspended, and each keyless record that is matched with its host, as far as the day's lists
// alone can tell. Releases the rest, and returns their hashes.
std::vector<RefHash> JudgeLoneRecords(const LoneInputs& in, const Statement& statement, std::span<const int> buckets);

// Releases those under these hashes, and their counterparts. Returns the hashes of all that it released.
std::vector<RefHash> ReleaseLoneRecords(const LoneInputs& in, const Statement& statement, Hashes hashes);

// Whether the merchant's records are complete around any time in the range.
bool MayBeOverdue(TimeRange times, const Completeness& completeness, const MatchRules& rules);

}  // namespace reckon::engine
