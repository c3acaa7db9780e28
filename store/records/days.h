#pragma once

#include <set>

#include "domain/record_set.h"
#include "domain/totals.h"
#include "engine/channel_view.h"
#include "engine/date_range.h"
#include "store/channels.h"

// Questions about whole days of rows and records.
namespace reckon::store {

// With all their fields.
void ReadBucket(Connection& db, const Channel& channel, const engine::DaySide& side, int bucket, RecordSet& into);
std::vector<RefHash> HashesOf(Connection& db, const Channel& channel, const engine::DaySide& side);
// Counted and summed by the database.
ReadTotals CountStored(Connection& db, const Channel& channel, const engine::DaySide& side);

// As engine::ChangeSource describes it.
std::vector<RefHash> GroupsTouchedBy(Connection& db, const Channel& channel, const engine::DaySide& side,
                                     int64_t after_position, engine::DateRange dates);
// Whether a record of those days under one of the hashes came or went after the position.
bool AnyRecordChanged(Connection& db, const Channel& channel, engine::DateRange dates, const std::set<RefHash>& hashes,
                      int64_t after_position);

}  // namespace reckon::store
