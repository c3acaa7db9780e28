#pragma once

#include <vector>

#include "domain/record.h"
#include "store/channels.h"

// When things happened on one day, by its current statement and the merchant's current records.
namespace reckon::store {

// These two are as causes::Evidence describes them.
std::vector<Instant> TimesOfDay(Connection& db, const Channel& channel, Side side, ReconDate date);
std::vector<Duration> SampleDelaysOfDay(Connection& db, const Channel& channel, ReconDate date);

}  // namespace reckon::store
