#pragma once

#include <string>

#include "domain/difference_types.h"

namespace reckon {

// The note of a difference that went to people because no automatic repair can apply to its records.
inline std::string NoRepairSuits(DiffType type) { return "no automatic repair suits this " + std::string(Name(type)); }

}  // namespace reckon
