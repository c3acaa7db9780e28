#pragma once

#include <memory>

#include "engine/group_source.h"
#include "store/channels.h"

namespace reckon::store {

class ReadAhead;

// It reads through `db`, unless `ahead` has the rows already.
std::unique_ptr<engine::GroupSource> OpenGroupSource(Connection& db, const Channel& channel,
                                                     ReadAhead* ahead = nullptr);

}  // namespace reckon::store
