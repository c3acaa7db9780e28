#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace reckon {

// In zlib's format, at its fastest level.
std::string Compress(std::string_view text);
// `size` is that of the text. Throws InputRefused if the data is damaged.
std::string Decompress(std::string_view packed, size_t size);

}  // namespace reckon
