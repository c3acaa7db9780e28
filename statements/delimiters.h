#pragma once

#include <cstdint>
#include <string_view>

// Cells are too short for a memchr call each to pay off, so all of a line's delimiters are found at once.
namespace reckon::statements {

// `places` needs room for this many more than `line` has bytes.
inline constexpr size_t kSparePlaces = 8;

// Writes the place of each `delimiter`, and returns how many there are. It uses AVX2 if the processor has that.
size_t FindDelimiters(std::string_view line, char delimiter, uint32_t* places);
size_t FindDelimitersPortably(std::string_view line, char delimiter, uint32_t* places);

}  // namespace reckon::statements
