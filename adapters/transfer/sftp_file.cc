#include <fcntl.h>
#include <fmt/core.h>
#include <libssh/sftp.h>

#include <span>
#include <vector>

#include "adapters/transfer/remote_file.h"
#include "adapters/transfer/ssh_connection.h"
#include "adapters/transfer/transfer.h"
#include "domain/errors.h"

// libssh 0.11 deprecates sftp_async_read for calls that 0.10, which Debian 12 and Ubuntu 24.04 ship, does not have.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace reckon {
namespace {

using FileAttributes = std::unique_ptr<sftp_attributes_struct, decltype(&sftp_attributes_free)>;

constexpr Duration kClockError = std::chrono::hours(1);
// The most that every server must grant to one request.
constexpr uint32_t kRequestBytes = 32 << 10;
// This much is asked for at once, so that a distant server does not cost a round trip for each request.
constexpr int64_t kWindowBytes = int64_t{2} << 20;

// An SFTP channel with at most one open file. After an exception it is fit only to be destroyed.
class SftpChannel {
 public:
  explicit SftpChannel(const RemoteContext& context) : context_(context), ssh_(context) {
    ssh_.Supervise([this] {
      sftp_.reset(sftp_new(ssh_.session()));
      if (!sftp_ || sftp_init(sftp_.get()) != SSH_OK) ssh_.ThrowTransportError();
    });
  }
  SftpChannel(const SftpChannel&) = delete;
  SftpChannel& operator=(const SftpChannel&) = delete;
  ~SftpChannel() {
    if (file_) ssh_.HangUp();  // Else closing the file would wait for the server.
  }

  std::optional<FileState> Stat(const std::string& path) {
    const auto found = Attributes(path);
    if (!found) {
      ThrowUnlessMissing(path);
      return std::nullopt;
    }
    if (found->type == SSH_FILEXFER_TYPE_DIRECTORY) {
      throw PermanentFailure(context_.address.location + " is a folder, not a file");
    }
    FileState state;
    if ((found->flags & SSH_FILEXFER_ATTR_SIZE) != 0) state.size = static_cast<int64_t>(found->size);
    if (found->mtime != 0) {
      state.stamp = std::to_string(found->mtime);
      state.stamp_is_proof = true;
      state.quiet_for = QuietSince(Instant(std::chrono::seconds(found->mtime)), kClockError);
    }
    return state;
  }

  // Servers in front of an object store answer "denied" or "failure" for a file that is not there.
  bool Shows(const std::string& path) {
    if (Attributes(path)) return true;
    if (sftp_get_error(sftp_.get()) == SSH_FX_OK) ssh_.ThrowTransportError();
    return false;
  }

  // Gives pieces from `offset` until the end, or until `take` returns false. False if there is no such file.
  bool Read(const std::string& path, int64_t offset, int64_t window,
            const std::function<bool(std::string_view)>& take) {
    Call([&] { file_.reset(sftp_open(sftp_.get(), path.c_str(), O_RDONLY, 0)); });
    if (!file_) {
      ThrowUnlessMissing(path);
      return false;
    }
    std::vector<char> buffer(window);
    size_t size = 0;
    do {
      Call([&] { size = ReadWindow(offset, buffer); });
      offset += static_cast<int64_t>(size);
    } while (size > 0 && take({buffer.data(), size}));
    Call([this] { file_.reset(); });
    return true;
  }

  // Leaves out folders. False if there is no such folder.
  bool List(const std::string& path, const RemoteFile::NameVisitor& visit) {
    bool found = false;
    Call([&] {
      const std::unique_ptr<sftp_dir_struct, decltype(&sftp_closedir)> folder(sftp_opendir(sftp_.get(), path.c_str()),
                                                                              sftp_closedir);
      if (!folder) return ThrowUnlessMissing(path);
      while (const FileAttributes entry{sftp_readdir(sftp_.get(), folder.get()), sftp_attributes_free}) {
        if (entry->type != SSH_FILEXFER_TYPE_DIRECTORY) visit(entry->name);
        ssh_.NoteProgress();
      }
      if (sftp_dir_eof(folder.get()) == 0) ssh_.ThrowTransportError();
      found = true;
    });
    return found;
  }

 private:
  void Call(const std::function<void()>& calls) {
    // libssh leaves the status of an earlier call in place when the connection breaks.
    sftp_->errnum = SSH_FX_OK;
    ssh_.Supervise(calls);
  }

  FileAttributes Attributes(const std::string& path) {
    FileAttributes found(nullptr, sftp_attributes_free);
    Call([&] { found.reset(sftp_stat(sftp_.get(), path.c_str())); });
    return found;
  }

  size_t ReadWindow(int64_t offset, std::span<char> buffer) {
    sftp_seek64(file_.get(), offset);
    std::vector<int> requests(buffer.size() / kRequestBytes);
    for (int& request : requests) {
      request = sftp_async_read_begin(file_.get(), kRequestBytes);
      if (request < 0) ssh_.ThrowTransportError();
    }
    size_t filled = 0;
    for (size_t start = 0; const int request : requests) {
      // Seeking clears the end-of-file mark, which would keep libssh from collecting the remaining answers.
      sftp_seek64(file_.get(), offset);
      const int size = sftp_async_read(file_.get(), &buffer[start], kRequestBytes, request);
      if (size < 0) ssh_.ThrowTransportError();
      ssh_.NoteProgress();
      // What follows a short answer lies beyond a gap, and is asked for again.
      if (filled == start) filled += size;
      start += kRequestBytes;
    }
    return filled;
  }

  void ThrowUnlessMissing(const std::string& path) const {
    const int status = sftp_get_error(sftp_.get());
    if (status == SSH_FX_NO_SUCH_FILE || status == SSH_FX_NO_SUCH_PATH) return;
    if (status != SSH_FX_PERMISSION_DENIED) ssh_.ThrowTransportError();
    throw PermanentFailure(fmt::format("{}: no permission to read {}", context_.address.location, path));
  }

  const RemoteContext& context_;
  SshConnection ssh_;
  std::unique_ptr<sftp_session_struct, decltype(&sftp_free)> sftp_{nullptr, sftp_free};
  std::unique_ptr<sftp_file_struct, decltype(&sftp_close)> file_{nullptr, sftp_close};
};

std::string PathOf(const Address& address) {
  const std::string& path = address.parts.path;
  return path.starts_with("/~/") ? path.substr(3) : path;
}

std::string FolderOf(const Address& address) {
  const std::string folder = std::filesystem::path(PathOf(address)).parent_path();
  return folder.empty() ? "." : folder;
}

class SftpFile final : public RemoteFile {
 public:
  explicit SftpFile(const RemoteContext& context) : context_(context), path_(PathOf(context.address)) {}

  FileState Stat() override {
    std::optional<FileState> state;
    WithChannel([&](SftpChannel& channel) { state = channel.Stat(path_); });
    if (!state) context_.ThrowNotThere();
    return *state;
  }

  std::optional<std::string> ReadBeside(std::string_view suffix) override {
    const std::string path = path_ + std::string(suffix);
    std::string content;
    const auto take = [&](std::string_view bytes) { return (content += bytes).size() <= kMaxBesideBytes; };
    bool found = false;
    WithChannel(
        [&](SftpChannel& channel) { found = channel.Shows(path) && channel.Read(path, 0, kRequestBytes, take); });
    return found ? std::optional(content) : std::nullopt;
  }

  void Fetch(const FileState&, int64_t offset, FileReceiver& receiver) override {
    const auto take = [&](std::string_view bytes) {
      receiver.Receive(bytes);
      return true;
    };
    WithChannel([&](SftpChannel& channel) {
      if (!channel.Read(path_, offset, kWindowBytes, take)) context_.ThrowNotThere();
    });
  }

  void ListFolder(std::string_view, const NameVisitor& visit) override {
    WithChannel([&](SftpChannel& channel) { channel.List(FolderOf(context_.address), visit); });
  }

 private:
  // The connection is kept for the next call only if this one ends well.
  void WithChannel(const std::function<void(SftpChannel&)>& use) {
    auto channel = channel_ ? std::move(channel_) : std::make_unique<SftpChannel>(context_);
    use(*channel);
    channel_ = std::move(channel);
  }

  const RemoteContext& context_;
  std::string path_;
  std::unique_ptr<SftpChannel> channel_;
};

}  // namespace

std::unique_ptr<RemoteFile> OpenSftpFile(const RemoteContext& context) { return std::make_unique<SftpFile>(context); }

std::vector<std::string> ListFolder(const SourceSettings& settings, const std::function<void()>& on_wait) {
  // An address names a file, so it is given one, and the path is taken without it.
  RemoteContext context{
      .settings = settings, .address = Address::Of(settings.In("file"), ReconDate()), .on_wait = on_wait};
  context.address.location = PrintableUrl(settings.url);
  const std::string folder = FolderOf(context.address);
  std::vector<std::string> names;
  if (!SftpChannel(context).List(folder, [&](std::string_view name) { names.emplace_back(name); })) {
    throw PermanentFailure(fmt::format("{}: the server has no folder {}", context.address.location, folder));
  }
  return names;
}

}  // namespace reckon
