#pragma once

#include <set>

#include "domain/calendar.h"

namespace reckon {

struct BusinessDays {
  // Never all seven.
  std::set<absl::Weekday> weekend{absl::Weekday::saturday, absl::Weekday::sunday};
  std::set<ReconDate> holidays;

  bool Contains(ReconDate date) const { return !weekend.contains(absl::GetWeekday(date)) && !holidays.contains(date); }

  // So many business days later, or earlier if `count` is negative. Zero gives the first that is not before `date`.
  ReconDate After(ReconDate date, int count) const {
    const int step = count < 0 ? -1 : 1;
    while (count != 0) {
      date += step;
      if (Contains(date)) count -= step;
    }
    while (!Contains(date)) ++date;
    return date;
  }
};

}  // namespace reckon
