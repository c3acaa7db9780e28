#include "adapters/system/file_descriptor.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace reckon {

void ThrowSystemError(const std::string& what) { throw std::system_error(errno, std::generic_category(), what); }

FileDescriptor& FileDescriptor::operator=(FileDescriptor&& other) noexcept {
  if (this != &other) {
    Close();
    fd_ = std::exchange(other.fd_, -1);
  }
  return *this;
}

FileDescriptor FileDescriptor::Open(const std::filesystem::path& path, int flags, mode_t mode) {
  FileDescriptor file(::open(path.c_str(), flags | O_CLOEXEC, mode));
  if (!file) ThrowSystemError("cannot open " + path.string());
  return file;
}

FileDescriptor FileDescriptor::OpenNameless(const std::filesystem::path& folder) {
  // Not O_TMPFILE, which network file systems lack.
  std::string path = folder / "spill-XXXXXX";
  FileDescriptor file(mkostemp(path.data(), O_CLOEXEC));
  if (!file || unlink(path.c_str()) != 0) ThrowSystemError("cannot make a file in " + folder.string());
  return file;
}

void FileDescriptor::WriteAll(std::string_view bytes, const std::filesystem::path& place) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(fd_, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) ThrowSystemError("cannot write to " + place.string());
    bytes.remove_prefix(static_cast<size_t>(written));
  }
}

void FileDescriptor::Close() {
  if (fd_ >= 0) ::close(std::exchange(fd_, -1));
}

}  // namespace reckon
