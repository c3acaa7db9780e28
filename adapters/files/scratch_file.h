#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "adapters/system/file_descriptor.h"

namespace reckon {

// A file that only grows, under a name that nobody else uses. It is removed with this object unless it has been moved
// away from path() by then.
class ScratchFile {
 public:
  explicit ScratchFile(const std::filesystem::path& folder);
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  void Append(std::string_view bytes);
  // Moves `other` here in place of what this holds, and goes on from its end. False if `other` is gone, so of several
  // callers one wins.
  bool TakeOver(const std::filesystem::path& other);

  const std::filesystem::path& path() const { return path_; }
  int64_t size() const { return size_; }

 private:
  std::filesystem::path path_;
  FileDescriptor file_;
  int64_t size_ = 0;
  int64_t flushed_ = 0;
};

}  // namespace reckon
