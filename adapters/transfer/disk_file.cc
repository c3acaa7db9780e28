#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>
#include <vector>

#include "adapters/files/local_file.h"
#include "adapters/system/file_descriptor.h"
#include "adapters/transfer/remote_file.h"
#include "domain/errors.h"

namespace reckon {
namespace {

constexpr size_t kBufferBytes = size_t{256} << 10;

std::optional<struct stat> StatFile(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    if (errno == ENOENT) return std::nullopt;
    if (errno == EACCES) throw PermanentFailure(fmt::format("no permission to read {}", path));
    if (errno == ENOTDIR) throw PermanentFailure(fmt::format("{} has a file where a folder should be", path));
    ThrowSystemError("cannot read " + path);
  }
  if (!S_ISREG(status.st_mode)) throw PermanentFailure(fmt::format("{} is not a regular file", path));
  return status;
}

class DiskFile final : public RemoteFile {
 public:
  explicit DiskFile(const RemoteContext& context) : context_(context), path_(context.address.parts.path) {}

  FileState Stat() override {
    const auto status = StatFile(path_);
    if (!status) context_.ThrowNotThere();
    // Unlike the modification time, the change time cannot be set back by whoever copies the file.
    return {.size = status->st_size,
            .stamp = fmt::format("{} {}.{}", status->st_ino, status->st_ctim.tv_sec, status->st_ctim.tv_nsec),
            .stamp_is_proof = true,
            .quiet_for = QuietSince(FromUnixMillis(absl::ToUnixMillis(absl::TimeFromTimespec(status->st_mtim))), {})};
  }

  std::optional<std::string> ReadBeside(std::string_view suffix) override {
    const std::string path = path_ + std::string(suffix);
    if (!StatFile(path)) return std::nullopt;
    std::string content(kMaxBesideBytes + 1, '\0');
    content.resize(OpenLocalFile(path)->Read(content));
    return content;
  }

  // Copying all again costs little more than hashing again the part that was kept.
  void Fetch(const FileState&, int64_t, FileReceiver& receiver) override {
    receiver.Restart();
    const auto file = OpenLocalFile(path_);
    std::vector<char> buffer(kBufferBytes);
    while (const size_t size = file->Read(buffer)) receiver.Receive({buffer.data(), size});
  }

  void ListFolder(std::string_view start_of_name, const NameVisitor& visit) override {
    const std::filesystem::path folder = std::filesystem::path(path_).parent_path();
    std::error_code error;
    std::filesystem::directory_iterator entries(folder, error);
    if (error == std::errc::no_such_file_or_directory) return;
    if (error == std::errc::permission_denied || error == std::errc::not_a_directory) {
      throw PermanentFailure(fmt::format("cannot list {}: {}", folder.string(), error.message()));
    }
    if (error) throw std::system_error(error, "cannot list " + folder.string());
    for (const auto& entry : entries) {
      const std::string name = entry.path().filename();
      if (name.starts_with(start_of_name) && !entry.is_directory(error)) visit(name);
    }
  }

 private:
  const RemoteContext& context_;
  std::string path_;
};

}  // namespace

std::unique_ptr<RemoteFile> OpenDiskFile(const RemoteContext& context) { return std::make_unique<DiskFile>(context); }

}  // namespace reckon
