#pragma once

#include <filesystem>
#include <optional>

#include "adapters/system/file_descriptor.h"

namespace reckon {

// An advisory lock between processes or threads, on a file that is made if missing. It ends with this object or
// with the process, however that dies. Child processes do not inherit it.
class FileLock {
 public:
  enum class Mode { kExclusive, kShared };

  // Waits for the lock.
  explicit FileLock(const std::filesystem::path& path, Mode mode = Mode::kExclusive);
  FileLock(FileLock&&) noexcept = default;
  FileLock& operator=(FileLock&&) noexcept = default;
  ~FileLock();

  // Nothing if somebody else holds a conflicting lock.
  static std::optional<FileLock> TryAcquire(const std::filesystem::path& path, Mode mode = Mode::kExclusive);

 private:
  explicit FileLock(FileDescriptor locked) : file_(std::move(locked)) {}

  FileDescriptor file_;
};

}  // namespace reckon
