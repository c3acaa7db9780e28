#pragma once

#include <optional>
#include <string>

#include "config/config.h"
#include "store/connection.h"

namespace reckon {

// For people, if a rebuild has applied other settings since this process read its own. A process that began later may
// differ from the last rebuild, since a mapping may also change without one.
std::optional<std::string> OutdatedByRebuild(store::Connection& db, int channel_id, const ChannelConfig& config);

}  // namespace reckon
