#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "adapters/transfer/address.h"
#include "adapters/transfer/source_settings.h"

namespace reckon {

// What a source says of its file at one moment.
struct FileState {
  std::optional<int64_t> size;
  // A modification time or an entity tag.
  std::string stamp;
  // Whether the same size and stamp mean the same bytes.
  bool stamp_is_proof = false;
  // The file has stood still for at least this long.
  Duration quiet_for{};

  bool StillHolds(const FileState& later) const {
    return size == later.size && (!stamp_is_proof || stamp == later.stamp);
  }
};

// `clock_error` is how far behind ours the source's clock may be.
inline Duration QuietSince(Instant modified, Duration clock_error) {
  const auto now = std::chrono::floor<Duration>(std::chrono::system_clock::now());
  return std::max(now - modified - clock_error, Duration::zero());
}

class FileReceiver {
 public:
  virtual ~FileReceiver() = default;
  // The source cannot go on from the offset, and sends the whole file.
  virtual void Restart() = 0;
  virtual void Receive(std::string_view bytes) = 0;
};

// One day's file, over one protocol. A missing file is SourceNotReady, a fault worth retrying is TransportError, and
// one that needs a person is PermanentFailure.
class RemoteFile {
 public:
  // ReadBeside may stop once it has more than this.
  static constexpr size_t kMaxBesideBytes = size_t{64} << 10;

  using NameVisitor = std::function<void(std::string_view name)>;

  virtual ~RemoteFile() = default;
  virtual FileState Stat() = 0;
  // The small file whose name is ours and then `suffix`, if there is one.
  virtual std::optional<std::string> ReadBeside(std::string_view suffix) = 0;
  virtual void Fetch(const FileState& state, int64_t offset, FileReceiver& receiver) = 0;
  // The names of the files in our folder, if it exists. Those without this start may be left out.
  virtual void ListFolder(std::string_view start_of_name, const NameVisitor& visit) = 0;
};

// Must outlive the RemoteFile.
struct RemoteContext {
  const SourceSettings& settings;
  Address address;
  // Called about once a second while a server is silent. May throw.
  std::function<void()> on_wait;

  [[noreturn]] void ThrowNotThere() const;
};

std::unique_ptr<RemoteFile> OpenRemoteFile(const RemoteContext& context);

std::unique_ptr<RemoteFile> OpenDiskFile(const RemoteContext& context);
std::unique_ptr<RemoteFile> OpenHttpFile(const RemoteContext& context);
std::unique_ptr<RemoteFile> OpenFtpFile(const RemoteContext& context);
std::unique_ptr<RemoteFile> OpenS3File(const RemoteContext& context);
std::unique_ptr<RemoteFile> OpenSftpFile(const RemoteContext& context);

}  // namespace reckon
