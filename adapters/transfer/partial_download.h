#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <string_view>

#include "adapters/files/digest.h"
#include "adapters/files/scratch_file.h"
#include "adapters/system/file_lock.h"

namespace reckon {

// The bytes of a download so far, with their digests.
class PartialDownload {
 public:
  // An `identity` names one version of one remote file. With it, the bytes outlive this object and this process, and
  // the next attempt starts with them. An attempt that finds another at work starts afresh, in a file of its own.
  PartialDownload(const std::filesystem::path& scratch_folder, const std::optional<std::string>& identity,
                  bool with_md5);

  // Call first. Hashes what an earlier attempt left, calling `on_piece` now and then.
  void CatchUp(const std::function<void()>& on_piece);
  void Append(std::string_view bytes);
  void Clear();
  // The bytes are of no use to a later attempt.
  void Discard() { file_.set_kept(false); }

  // Once for each kind, after the last Append.
  std::string FinishHex(DigestKind kind);

  const std::filesystem::path& path() const { return file_.path(); }
  int64_t size() const { return file_.size(); }

 private:
  void Hash(std::string_view bytes);
  void AwaitMd5();

  std::optional<FileLock> lock_;
  ScratchFile file_;
  Digest sha256_{DigestKind::kSha256};
  // MD5 takes longer than all the rest together, so it works on one block in the background while the next fills.
  std::optional<Digest> md5_;
  std::string filling_block_;
  std::string busy_block_;
  std::future<void> md5_done_;
};

}  // namespace reckon
