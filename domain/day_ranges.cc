#include "domain/day_ranges.h"

#include <algorithm>

namespace reckon {

void DayRanges::Add(ReconDate first, ReconDate last) {
  if (last < first) return;
  auto after = last_by_first_.upper_bound(last + 1);
  while (after != last_by_first_.begin() && std::prev(after)->second >= first - 1) {
    const auto touched = last_by_first_.extract(std::prev(after));
    first = std::min(first, touched.key());
    last = std::max(last, touched.mapped());
  }
  last_by_first_.emplace(first, last);
}

bool DayRanges::Contains(ReconDate first, ReconDate last) const {
  const auto after = last_by_first_.upper_bound(first);
  return after != last_by_first_.begin() && std::prev(after)->second >= last;
}

}  // namespace reckon
