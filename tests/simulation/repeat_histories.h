#pragma once

#include "tests/simulation/history.h"

namespace reckon::simulation {

// A random history in which one of its orders also has a clean pair on several days, which chance alone seldom gives.
History HistoryWithRepeats(uint64_t seed);

}  // namespace reckon::simulation
