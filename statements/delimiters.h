#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

// Cells are too short for a memchr call each to pay off, so all of a line's delimiters are found at once.
namespace reckon::statements {

struct FoundDelimiters {
  size_t count = 0;
  // Whether the line has a double quote, which costs little to see in the same pass.
  bool has_quote = false;
};

// Writes the place of each `delimiter`. `places` needs room for kSparePlaces more than `line` has bytes.
using DelimiterFinder = FoundDelimiters (*)(std::string_view line, char delimiter, uint32_t* places);
inline constexpr size_t kSparePlaces = 16;

// Those that this processor can run, from the portable one to the fastest.
const std::vector<DelimiterFinder>& DelimiterFinders();

}  // namespace reckon::statements
