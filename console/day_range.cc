#include "console/day_range.h"

#include "operations/overview.h"

namespace reckon::console {

DayRange RangeOf(const Call& call) {
  constexpr int kUsualDays = 30;
  constexpr int kMostDays = 366;
  DayRange range{operations::VisibleChannels(call.resources, call.caller, call.query.Text("channel"))};
  const auto from = call.query.Date("from");
  const auto to = call.query.Date("to");
  range.to = to ? *to : operations::LastDayToShow(call.resources, range.channels);
  range.from = from.value_or(range.to - (kUsualDays - 1));
  if (!to) range.to = std::clamp(range.to, range.from, range.from + (kMostDays - 1));
  if (range.to < range.from || range.to - range.from >= kMostDays)
    throw UsageError("`to` must be on or after `from`, and within 366 days of it");
  return range;
}

}  // namespace reckon::console
