#pragma once

#include <algorithm>

#include "domain/calendar.h"

namespace reckon::engine {

// From `first` to `last`, both included.
struct DateRange {
  ReconDate first = ReconDate::max();
  ReconDate last = ReconDate::min();

  static DateRange Around(ReconDate date, int days) { return {date - days, date + days}; }

  bool empty() const { return first > last; }
  void Include(ReconDate date) {
    first = std::min(first, date);
    last = std::max(last, date);
  }
  void Include(const DateRange& other) {
    first = std::min(first, other.first);
    last = std::max(last, other.last);
  }
  DateRange Widened(int days) const { return {first - days, last + days}; }
  // By whole days, so that it holds any time within `duration` of its own.
  DateRange Widened(Duration duration) const {
    return Widened(static_cast<int>(std::chrono::ceil<std::chrono::days>(duration).count()));
  }
  bool Contains(ReconDate date) const { return first <= date && date <= last; }
  bool Contains(const DateRange& other) const { return first <= other.first && other.last <= last; }
  bool Overlaps(const DateRange& other) const { return first <= other.last && other.first <= last; }
  bool operator==(const DateRange&) const = default;
};

}  // namespace reckon::engine
