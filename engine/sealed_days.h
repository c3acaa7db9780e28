#pragma once

#include <vector>

#include "domain/calendar.h"

namespace reckon::engine {

// A pruned month, with the days around it whose records could belong with those that were dropped.
struct Seal {
  absl::CivilMonth month;
  ReconDate first;
  ReconDate last;
};

// The days that keep their results as they are, for all channels: no statement is run for them, and no record of the
// merchant's is stored for them. docs/reports.md has the reasons.
class SealedDays {
 public:
  SealedDays() = default;
  explicit SealedDays(std::vector<Seal> seals) : seals_(std::move(seals)) {}

  bool Contains(ReconDate date) const { return Find(date) != nullptr; }
  bool ContainsAll(ReconDate first, ReconDate last) const {
    while (first <= last && Contains(first)) ++first;
    return first > last;
  }
  // Whether rows of any of these days were dropped.
  bool LostRowsWithin(ReconDate first, ReconDate last) const;
  // Throws InputRefused.
  void RequireOpen(ReconDate date) const;

 private:
  const Seal* Find(ReconDate date) const;

  std::vector<Seal> seals_;
};

}  // namespace reckon::engine
