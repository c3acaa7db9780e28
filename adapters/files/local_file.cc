#include "adapters/files/local_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <system_error>

#include "adapters/files/page_cache.h"
#include "adapters/system/file_descriptor.h"
#include "domain/errors.h"

namespace reckon {
namespace {

class LocalFile final : public ByteSource {
 public:
  LocalFile(FileDescriptor file, std::string name, std::optional<PageCacheRelease> cache)
      : file_(std::move(file)), name_(std::move(name)), cache_(cache) {}

  size_t Read(std::span<char> buffer) override {
    const ssize_t size = TEMP_FAILURE_RETRY(read(file_.get(), buffer.data(), buffer.size()));
    if (size < 0) ThrowSystemError("cannot read " + name_);
    offset_ += size;
    if (cache_) cache_->Passed(file_.get(), offset_);
    return static_cast<size_t>(size);
  }

 private:
  FileDescriptor file_;
  std::string name_;
  std::optional<PageCacheRelease> cache_;
  int64_t offset_ = 0;
};

std::unique_ptr<ByteSource> Open(const std::filesystem::path& path, std::optional<PageCacheRelease> cache) {
  FileDescriptor file;
  try {
    file = FileDescriptor::Open(path, O_RDONLY);
  } catch (const std::system_error& error) {
    const int code = error.code().value();
    if (code == ENOENT || code == ENOTDIR || code == EACCES) throw UsageError(error.what());
    throw;
  }
  if (std::filesystem::is_directory(path)) throw UsageError(fmt::format("{} is a folder, not a file", path.string()));
  return std::make_unique<LocalFile>(std::move(file), path.string(), cache);
}

}  // namespace

std::unique_ptr<ByteSource> OpenLocalFile(const std::filesystem::path& path) { return Open(path, std::nullopt); }

std::unique_ptr<ByteSource> OpenOwnFile(const std::filesystem::path& path) { return Open(path, PageCacheRelease()); }

void ReadInPieces(ByteSource& bytes, const std::function<void(std::string_view)>& take) {
  std::string buffer(size_t{64} << 10, '\0');
  while (const size_t size = bytes.Read(buffer)) take({buffer.data(), size});
}

}  // namespace reckon
