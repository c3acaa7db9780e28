#pragma once

#include "console/route.h"

namespace reckon::console {

struct DayRange {
  operations::Channels channels;
  ReconDate from;
  ReconDate to;
};

// The query's `channel`, `from` and `to`: at most a year, and by default the last 30 days of all visible channels.
DayRange RangeOf(const Call& call);

}  // namespace reckon::console
