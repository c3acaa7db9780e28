#pragma once

#include <set>

#include "activities/stage.h"

namespace reckon::activities {

// For a rebuild: reads an imported file once, and leaves a piece for each of `days`. Throws InputRefused if the
// channel's zone has changed, and that moves a row out of the days whose current statement is cut from this file, or
// into them from another statement's.
void CutAgain(const Call& call, const SourceFile& file, const std::set<ReconDate>& days);

}  // namespace reckon::activities
