#pragma once

#include <set>

#include "domain/record.h"
#include "store/connection.h"

// The table of statements' rows and that of the merchant's records have a partition for each month. Altering a table
// commits, so add and drop partitions outside any transaction.
namespace reckon::store {

// Adds the partitions that rows of these days need.
void EnsurePartitions(Connection& db, Side side, const std::set<ReconDate>& dates);
std::set<ReconDate> DaysWithoutPartition(Connection& db, Side side, std::set<ReconDate> dates);

// In either table.
std::set<absl::CivilMonth> MonthsWithPartitions(Connection& db);
// Drops the month from both tables, for all channels.
void DropPartitions(Connection& db, absl::CivilMonth month);

}  // namespace reckon::store
