#pragma once

#include <map>

#include "domain/calendar.h"

namespace reckon {

// A set of days, kept as ranges.
class DayRanges {
 public:
  // Both ends count. Adds nothing if `last` is before `first`.
  void Add(ReconDate first, ReconDate last);
  bool Contains(ReconDate first, ReconDate last) const;
  bool Contains(ReconDate day) const { return Contains(day, day); }

 private:
  // No two of them touch.
  std::map<ReconDate, ReconDate> last_by_first_;
};

}  // namespace reckon
