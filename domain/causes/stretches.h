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
  // How many records the other side has among them.
  size_t present = 0;
};

// Where one side has records that the other lacks (`lost`), while the other has none at all (`present`). Both are one
// day's times, in order. Records that are lost here and there make no gap, even where a few follow each other.
std::vector<Gap> FindGaps(std::span<const Instant> lost, std::span<const Instant> present);

// The gaps, and the stretches in which at least two of three records are lost, far more than before and after. In
// order.
std::vector<Gap> FindOutages(std::span<const Instant> lost, std::span<const Instant> present);

// Of the minutes from `first` to `last`, the one whose number is the highest power of two times an odd number. It stays
// the same while the stretch shrinks around it.
int64_t RoundestMinute(Instant first, Instant last);

// Of how much later our record is than the statement's, in some pairs: the whole quarters of an hour that nearly all
// agree on. Empty unless that is at least half an hour, either way.
std::optional<Duration> FindShift(std::span<const Duration> delays);

}  // namespace reckon::causes
