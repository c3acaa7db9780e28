#include "adapters/files/file_store.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <vector>

#include "adapters/files/digest.h"
#include "adapters/files/local_file.h"
#include "adapters/files/scratch_file.h"
#include "adapters/system/file_descriptor.h"
#include "domain/errors.h"

namespace reckon {
namespace {

namespace fs = std::filesystem;

constexpr size_t kBufferBytes = size_t{256} << 10;
constexpr size_t kSha256Characters = 64;
constexpr auto kScratchLifetime = std::chrono::days(7);

void Sync(const fs::path& path) {
  if (fsync(FileDescriptor::Open(path, O_RDONLY).get()) != 0) ThrowSystemError("cannot sync " + path.string());
}

void MakePrivateFolders(const fs::path& folder) {
  if (fs::is_directory(folder)) return;
  MakePrivateFolders(folder.parent_path());
  if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) ThrowSystemError("cannot make " + folder.string());
  Sync(folder.parent_path());
}

// After a crash at any point, `target` is what it was before or the whole new file.
void Publish(const fs::path& scratch_file, const fs::path& target) {
  Sync(scratch_file);
  MakePrivateFolders(target.parent_path());
  fs::rename(scratch_file, target);
  // Not sooner: a download killed before the rename must be able to open its file again.
  fs::permissions(target, fs::perms::owner_read);
  Sync(target.parent_path());
}

// Errors are ignored: another process may be sweeping too.
void RemoveAbandoned(const fs::path& folder) {
  const auto oldest_kept = fs::file_time_type::clock::now() - kScratchLifetime;
  for (const auto& entry : fs::directory_iterator(folder)) {
    std::error_code error;
    if (entry.last_write_time(error) < oldest_kept && !error) fs::remove_all(entry.path(), error);
  }
}

class VerifiedSource final : public ByteSource {
 public:
  VerifiedSource(const fs::path& path, std::string_view sha256) : file_(OpenLocalFile(path)), expected_(sha256) {}

  size_t Read(std::span<char> buffer) override {
    if (buffer.empty()) return 0;
    if (actual_.empty()) {
      if (const size_t size = file_->Read(buffer); size > 0) {
        digest_.Update({buffer.data(), size});
        return size;
      }
      actual_ = digest_.FinishHex();
    }
    if (actual_ != expected_) {
      throw PermanentFailure(fmt::format("the stored file {} has been altered: its SHA-256 is {}", expected_, actual_));
    }
    return 0;
  }

 private:
  std::unique_ptr<ByteSource> file_;
  Digest digest_{DigestKind::kSha256};
  std::string expected_;
  std::string actual_;
};

class LocalWorkFileWriter final : public WorkFileWriter {
 public:
  LocalWorkFileWriter(const fs::path& scratch_folder, fs::path target)
      : file_(ScratchFile::UniquePath(scratch_folder)), target_(std::move(target)) {}

  void Write(std::string_view bytes) override {
    if (buffer_.size() + bytes.size() > kBufferBytes) Flush();
    if (bytes.size() >= kBufferBytes) return file_.Append(bytes);
    buffer_ += bytes;
  }

  void Commit() override {
    Flush();
    Publish(file_.path(), target_);
  }

 private:
  void Flush() {
    file_.Append(buffer_);
    buffer_.clear();
  }

  ScratchFile file_;
  fs::path target_;
  std::string buffer_;
};

}  // namespace

FileStore::FileStore(const fs::path& root) : root_(fs::absolute(root)) {
  MakePrivateFolders(ScratchFolder());
  RemoveAbandoned(ScratchFolder());
}

StoredFile FileStore::Put(const fs::path& local_file) {
  const auto source = OpenLocalFile(local_file);
  ScratchFile copy(ScratchFile::UniquePath(ScratchFolder()));
  Digest digest(DigestKind::kSha256);
  std::vector<char> buffer(kBufferBytes);
  while (const size_t size = source->Read(buffer)) {
    digest.Update({buffer.data(), size});
    copy.Append({buffer.data(), size});
  }
  StoredFile stored{.sha256 = digest.FinishHex(), .size = copy.size()};
  Adopt(copy.path(), stored.sha256);
  return stored;
}

// A file that is already there is replaced: by the same bytes, or else by the ones that it should hold.
void FileStore::Adopt(const fs::path& scratch_file, std::string_view sha256) { Publish(scratch_file, RawPath(sha256)); }

bool FileStore::Contains(std::string_view sha256) const { return fs::exists(RawPath(sha256)); }

std::unique_ptr<ByteSource> FileStore::Open(std::string_view sha256) const {
  if (!Contains(sha256)) throw PermanentFailure(fmt::format("the file store has no file {}", sha256));
  return std::make_unique<VerifiedSource>(RawPath(sha256), sha256);
}

std::unique_ptr<WorkFileWriter> FileStore::CreateWorkFile(std::string_view name) {
  return std::make_unique<LocalWorkFileWriter>(ScratchFolder(), WorkPath(name));
}

bool FileStore::HasWorkFile(std::string_view name) const { return fs::is_regular_file(WorkPath(name)); }

std::unique_ptr<ByteSource> FileStore::OpenWorkFile(std::string_view name) const {
  if (!HasWorkFile(name)) throw PermanentFailure(fmt::format("the file store has no work file {}", name));
  return OpenLocalFile(WorkPath(name));
}

void FileStore::RemoveWorkFiles(std::string_view name) { fs::remove_all(WorkPath(name)); }

fs::path FileStore::ScratchFolder() const { return root_ / "scratch"; }

fs::path FileStore::RawPath(std::string_view sha256) const {
  if (sha256.size() != kSha256Characters || sha256.find_first_not_of("0123456789abcdef") != std::string_view::npos) {
    throw PermanentFailure(fmt::format("\"{}\" is not a SHA-256 in lower-case hex", sha256));
  }
  return root_ / "raw" / sha256.substr(0, 2) / sha256;
}

fs::path FileStore::WorkPath(std::string_view name) const {
  const fs::path path(name);
  const auto leaves = [](const fs::path& part) { return part == "." || part == ".."; };
  if (path.empty() || path.is_absolute() || std::any_of(path.begin(), path.end(), leaves)) {
    throw PermanentFailure(fmt::format("\"{}\" is not a name for a work file", name));
  }
  return root_ / "work" / path;
}

}  // namespace reckon
