#pragma once

#include <optional>
#include <span>
#include <vector>

#include "domain/calendar.h"

// What the times of one-sided records say.
namespace reckon::causes {

// Some neighbours in a list of times.
struct Gap {
  size_t first = 0;
  size_t count = 0;
  // The other side's last record before them.
  std::optional<Instant> after;
};

// Where one side has records that the other lacks (`lost`), while the other has none at all (`present`). Both are one
// day's times, in order. Records that are lost here and there make no gap, even where a few follow each other.
std::vector<Gap> FindGaps(std::span<const Instant> lost, std::span<const Instant> present);

// Of how much later our record is than the statement's, in some pairs: the whole quarters of an hour that nearly all
// agree on. Empty unless that is at least half an hour, either way.
std::optional<Duration> FindShift(std::span<const Duration> delays);

}  // namespace reckon::causes
