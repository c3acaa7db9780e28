#pragma once

#include <functional>
#include <string>

#include "operations/access.h"
#include "store/uploads.h"

// Holding a file that was sent to the console, until operations/upload_imports.h imports it or it expires. It comes in
// pieces, so that no request and no process holds much of it.
namespace reckon::operations {

using store::Upload;

inline constexpr int64_t kLargestUploadBytes = 256 << 20;
inline constexpr int64_t kUploadPieceBytes = 4 << 20;

struct AnnouncedUpload {
  // Exactly one of these two is set.
  std::optional<std::string> channel;
  std::optional<std::string> bank;
  std::string name;
  int64_t size = 0;
};

Upload BeginUpload(Resources& resources, const Caller& caller, const AnnouncedUpload& announced);
// Pieces come in order, and each but the last has kUploadPieceBytes. None can be replaced.
Upload AddPiece(Resources& resources, const Caller& caller, int64_t id, int64_t offset, std::string_view bytes);
// Does nothing to one that was confirmed.
void DiscardUpload(Resources& resources, const Caller& caller, int64_t id);
void RemoveExpiredUploads(Resources& resources, const std::function<void()>& keep_going);

// Whether the caller sees the whole channel, or all channels of the bank, that it is for.
bool SeesTargetOf(const Config& config, const Caller& caller, const Upload& upload);
// One that a second person is asked to approve. Throws NotFound.
Upload GetRequestedUpload(Resources& resources, const Caller& caller, int64_t id);

// One of the caller's own uploads, which nobody else changes while this lives. Throws NotFound.
class OwnUpload {
 public:
  OwnUpload(Resources& resources, const Caller& caller, int64_t id);

  store::Connection& db() const { return *db_; }
  Upload& upload() { return upload_; }

 private:
  store::Pool::Lease db_;
  std::optional<store::NamedLock> lock_;
  Upload upload_;
};

// Throws InputRefused unless all of it is there.
void ReadUpload(const FileStore& files, const Upload& upload, const std::function<void(std::string_view)>& take);
void RemovePieces(FileStore& files, int64_t id);

}  // namespace reckon::operations
