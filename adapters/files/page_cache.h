#pragma once

#include <fcntl.h>

#include <cstdint>

namespace reckon {

// For one of our own files that is written or read from start to end. It lets the kernel reuse the memory of the part
// that has been passed. Fresh memory costs more than the copying, and a file of gigabytes would push all else out.
class PageCacheRelease {
 public:
  // Only a hint. Pages that are not on disk yet stay until a later call.
  void Passed(int file, int64_t offset) {
    if (offset - released_ < kStepBytes) return;
    posix_fadvise(file, kKeptBytes, offset - kKeptBytes, POSIX_FADV_DONTNEED);
    released_ = offset;
  }

 private:
  // The start stays, so that a file of usual size is read again without the disk.
  static constexpr int64_t kKeptBytes = int64_t{64} << 20;
  static constexpr int64_t kStepBytes = int64_t{8} << 20;

  int64_t released_ = kKeptBytes;
};

}  // namespace reckon
