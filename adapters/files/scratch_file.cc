#include "adapters/files/scratch_file.h"

#include <fcntl.h>
#include <unistd.h>

#include "adapters/files/digest.h"

namespace reckon {
namespace {

constexpr int64_t kFlushBytes = int64_t{8} << 20;

}  // namespace

std::filesystem::path ScratchFile::UniquePath(const std::filesystem::path& folder) {
  return folder / (RandomHex() + ".tmp");
}

ScratchFile::ScratchFile(std::filesystem::path path)
    : path_(std::move(path)),
      file_(FileDescriptor::Open(path_, O_WRONLY | O_CREAT | O_APPEND)),
      size_(static_cast<int64_t>(std::filesystem::file_size(path_))),
      flushed_(size_) {}

ScratchFile::~ScratchFile() {
  if (!kept_ || size_ == 0) unlink(path_.c_str());
}

void ScratchFile::Append(std::string_view bytes) {
  file_.WriteAll(bytes, path_);
  size_ += std::ssize(bytes);
  if (size_ - flushed_ >= kFlushBytes) {
    // Only a hint: the disk works while we do, and the closing fsync has little left to wait for.
    sync_file_range(file_.get(), flushed_, size_ - flushed_, SYNC_FILE_RANGE_WRITE);
    cache_.Passed(file_.get(), flushed_);
    flushed_ = size_;
  }
}

void ScratchFile::Clear() {
  if (ftruncate(file_.get(), 0) != 0) ThrowSystemError("cannot empty " + path_.string());
  size_ = flushed_ = 0;
  cache_ = {};
}

}  // namespace reckon
