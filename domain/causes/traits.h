#pragma once

#include <vector>

#include "domain/causes/pattern.h"
#include "domain/difference.h"

// What one difference shows by itself. It becomes a cause if others show the same.
namespace reckon::causes {

inline constexpr size_t kMostTraits = 3;

// The likeliest first.
std::vector<Pattern> TraitsOf(const Finding& finding);

// Empty unless they differ only in case, only at the start, or only at the end.
std::optional<Pattern> CompareReferences(std::string_view ours, std::string_view theirs);

// Empty if its records name no party.
std::optional<Pattern> PartyOf(const Finding& finding);

}  // namespace reckon::causes
