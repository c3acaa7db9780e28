#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace reckon {

// Throws std::system_error for errno.
[[noreturn]] void ThrowSystemError(const std::string& what);

// Owns a file descriptor. A negative number means none.
class FileDescriptor {
 public:
  FileDescriptor() = default;
  explicit FileDescriptor(int fd) : fd_(fd) {}
  FileDescriptor(FileDescriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept;
  ~FileDescriptor() { Close(); }

  // open(2) with O_CLOEXEC. Throws std::system_error, which names the path.
  static FileDescriptor Open(const std::filesystem::path& path, int flags, mode_t mode = 0600);

  // A file in `folder` that is gone once it is closed.
  static FileDescriptor OpenNameless(const std::filesystem::path& folder);

  // `place` names the file in an error.
  void WriteAll(std::string_view bytes, const std::filesystem::path& place) const;
  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  // The caller closes it.
  int Release() { return std::exchange(fd_, -1); }
  void Close();

 private:
  int fd_ = -1;
};

}  // namespace reckon
