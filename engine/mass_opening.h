#pragma once

#include <span>

#include "domain/difference.h"

namespace reckon::engine {

// A judging that opens more differences than this is a bad day's.
inline constexpr int64_t kMostOpenedOnOrdinaryDay = 10'000;

// On a bad day, a difference that no automatic repair suits goes to people in the very step that opens it, which spares
// the repair pass writing it again. `steps` are those of one slice of a judging, and `share` is that slice's part of
// all its hashes. Hashes scatter evenly, so one slice tells how many the whole opens.
void OpenForPeopleIfMany(std::span<DiffChange> steps, double share);

}  // namespace reckon::engine
