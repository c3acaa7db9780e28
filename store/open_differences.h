#pragma once

#include <functional>
#include <vector>

#include "domain/difference.h"
#include "store/visibility.h"

// What is still open, as closing a day needs to know it.
namespace reckon::store {

// In no particular order. Rows are streamed, so `visit` may not use `db`.
void ForEachOpenDifference(Connection& db, const Channel& channel, ReconDate date,
                           const std::function<void(Difference&&)>& visit);
// Those with the most money at risk, the largest first.
std::vector<Difference> LargestOpenDifferences(Connection& db, const Channel& channel, ReconDate date, int limit);
// In order.
std::vector<int64_t> IdsOfOpenDifferences(Connection& db, const Channel& channel, ReconDate date, Risk risk);

}  // namespace reckon::store
