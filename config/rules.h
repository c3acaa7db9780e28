#pragma once

#include "config/section.h"
#include "domain/completeness.h"

namespace reckon {

// Both go by `payers_choose_references` and `lookback_days`, which must be set.
void SetDefaultPasses(MatchRules& rules);
// A channel's `rules` and `default_rules`.
void ReadPasses(const Section& channel, MatchRules& rules);

}  // namespace reckon
