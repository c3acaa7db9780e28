#include "adapters/transfer/partial_download.h"

#include <vector>

#include "adapters/files/local_file.h"

namespace reckon {
namespace {

constexpr size_t kBlockBytes = size_t{4} << 20;

std::filesystem::path SharedPath(const std::filesystem::path& folder, const std::string& identity, const char* suffix) {
  return folder / (HexDigest(DigestKind::kSha256, identity) + suffix);
}

std::optional<FileLock> TryLock(const std::filesystem::path& folder, const std::optional<std::string>& identity) {
  if (!identity) return std::nullopt;
  const std::filesystem::path path = SharedPath(folder, *identity, ".lock");
  auto lock = FileLock::TryAcquire(path);
  // The file store sweeps the scratch folder by age.
  if (lock) std::filesystem::last_write_time(path, std::filesystem::file_time_type::clock::now());
  return lock;
}

}  // namespace

PartialDownload::PartialDownload(const std::filesystem::path& scratch_folder,
                                 const std::optional<std::string>& identity, bool with_md5)
    : lock_(TryLock(scratch_folder, identity)),
      file_(lock_ ? SharedPath(scratch_folder, *identity, ".part") : ScratchFile::UniquePath(scratch_folder)) {
  file_.set_kept(lock_.has_value());
  if (with_md5) md5_.emplace(DigestKind::kMd5);
}

void PartialDownload::CatchUp(const std::function<void()>& on_piece) {
  if (size() == 0) return;
  const auto kept = OpenLocalFile(path());
  std::vector<char> buffer(kBlockBytes);
  while (const size_t read = kept->Read(buffer)) {
    Hash({buffer.data(), read});
    on_piece();
  }
}

void PartialDownload::Append(std::string_view bytes) {
  file_.Append(bytes);
  Hash(bytes);
}

void PartialDownload::Clear() {
  AwaitMd5();
  file_.Clear();
  filling_block_.clear();
  sha256_ = Digest(DigestKind::kSha256);
  if (md5_) md5_.emplace(DigestKind::kMd5);
}

std::string PartialDownload::FinishHex(DigestKind kind) {
  if (kind == DigestKind::kSha256) return sha256_.FinishHex();
  AwaitMd5();
  md5_.value().Update(filling_block_);
  return md5_->FinishHex();
}

void PartialDownload::Hash(std::string_view bytes) {
  sha256_.Update(bytes);
  if (!md5_) return;
  filling_block_ += bytes;
  if (filling_block_.size() < kBlockBytes) return;
  AwaitMd5();
  busy_block_.swap(filling_block_);
  filling_block_.clear();
  md5_done_ = std::async(std::launch::async, [this] { md5_->Update(busy_block_); });
}

void PartialDownload::AwaitMd5() {
  if (md5_done_.valid()) md5_done_.get();
}

}  // namespace reckon
