#pragma once

#include <vector>

#include "domain/difference.h"

namespace reckon {

// The statement's settled rows among the records that a finding keeps. They point into it.
std::vector<const Record*> SettledRowsOf(const Finding& finding);

}  // namespace reckon
