#pragma once

#include <optional>

#include "store/channels.h"

// Each delivery of a channel's records takes the next position of its feed.
namespace reckon::store {

// Makes all other writers of the channel's records wait until the transaction ends. Call it first in the transaction.
void LockFeed(Connection& db, int channel_id);

// The last position that changed a record of `last_day` or of an earlier day.
std::optional<int64_t> LastChangeThrough(Connection& db, const Channel& channel, ReconDate last_day);
// Whether records have come since the channel was last judged. False for a channel without a current revision.
bool HasUnjudgedRecords(Connection& db, const Channel& channel);

// In order: those that have had any.
std::vector<ReconDate> DaysWithRecords(Connection& db, const Channel& channel);

}  // namespace reckon::store
