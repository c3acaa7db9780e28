#include "adapters/system/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

namespace reckon {
namespace {

FileDescriptor OpenLocked(const std::filesystem::path& path, FileLock::Mode mode, int flags) {
  FileDescriptor file = FileDescriptor::Open(path, O_RDWR | O_CREAT);
  while (::flock(file.get(), (mode == FileLock::Mode::kShared ? LOCK_SH : LOCK_EX) | flags) != 0) {
    if (errno == EWOULDBLOCK) return {};
    if (errno != EINTR) ThrowSystemError("cannot lock " + path.string());
  }
  return file;
}

}  // namespace

FileLock::FileLock(const std::filesystem::path& path, Mode mode) : file_(OpenLocked(path, mode, 0)) {}

FileLock::~FileLock() {
  // Closing is not enough: a child that another thread is just starting holds a copy of the descriptor.
  if (file_) ::flock(file_.get(), LOCK_UN);
}

std::optional<FileLock> FileLock::TryAcquire(const std::filesystem::path& path, Mode mode) {
  FileDescriptor file = OpenLocked(path, mode, LOCK_NB);
  if (!file) return std::nullopt;
  return FileLock(std::move(file));
}

}  // namespace reckon
