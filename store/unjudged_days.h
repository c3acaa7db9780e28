#pragma once

#include <set>

#include "store/channels.h"

namespace reckon::store {

// The days with results whose records have changed since the channel was last judged. What a live feed brought in the
// last minute is left out, because the results are normally a few seconds behind it. Call it inside a snapshot.
std::set<ReconDate> DaysWithUnjudgedRecords(Connection& db, const Channel& channel, ReconDate from, ReconDate to);

}  // namespace reckon::store
