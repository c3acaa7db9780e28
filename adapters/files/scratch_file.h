#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "adapters/files/page_cache.h"
#include "adapters/system/file_descriptor.h"

namespace reckon {

// A file that is written from start to end. Unless kept, or moved away from path(), it is removed with this object.
class ScratchFile {
 public:
  // A path in `folder` that nobody else uses.
  static std::filesystem::path UniquePath(const std::filesystem::path& folder);

  // Goes on from the end of what `path` already holds. The caller must be its only user.
  explicit ScratchFile(std::filesystem::path path);
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  void Append(std::string_view bytes);
  void Clear();
  void set_kept(bool kept) { kept_ = kept; }

  const std::filesystem::path& path() const { return path_; }
  int64_t size() const { return size_; }

 private:
  std::filesystem::path path_;
  FileDescriptor file_;
  int64_t size_;
  int64_t flushed_;
  PageCacheRelease cache_;
  bool kept_ = false;
};

}  // namespace reckon
