#pragma once

#include <cstddef>
#include <span>

namespace reckon {

// Bytes read once from start to end, so that readers know nothing of files or archives.
class ByteSource {
 public:
  virtual ~ByteSource() = default;
  // Fills the front of `buffer` and returns how much; zero means the end.
  virtual size_t Read(std::span<char> buffer) = 0;
};

}  // namespace reckon
