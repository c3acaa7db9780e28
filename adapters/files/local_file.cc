#include "adapters/files/local_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "adapters/system/file_descriptor.h"
#include "domain/errors.h"

namespace reckon {
namespace {

class LocalFile final : public ByteSource {
 public:
  LocalFile(FileDescriptor file, std::string name) : file_(std::move(file)), name_(std::move(name)) {}

  size_t Read(std::span<char> buffer) override {
    while (true) {
      const ssize_t size = read(file_.get(), buffer.data(), buffer.size());
      if (size >= 0) return static_cast<size_t>(size);
      if (errno != EINTR) ThrowSystemError("cannot read " + name_);
    }
  }

 private:
  FileDescriptor file_;
  std::string name_;
};

}  // namespace

std::unique_ptr<ByteSource> OpenLocalFile(const std::filesystem::path& path) {
  FileDescriptor file;
  try {
    file = FileDescriptor::Open(path, O_RDONLY);
  } catch (const std::system_error& error) {
    const int code = error.code().value();
    if (code == ENOENT || code == ENOTDIR || code == EACCES) throw UsageError(error.what());
    throw;
  }
  if (std::filesystem::is_directory(path)) throw UsageError(fmt::format("{} is a folder, not a file", path.string()));
  return std::make_unique<LocalFile>(std::move(file), path.string());
}

void ReadInPieces(ByteSource& bytes, const std::function<void(std::string_view)>& take) {
  std::string buffer(size_t{64} << 10, '\0');
  while (const size_t size = bytes.Read(buffer)) take({buffer.data(), size});
}

}  // namespace reckon
