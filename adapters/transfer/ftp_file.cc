#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include "adapters/transfer/curl_transfer.h"
#include "adapters/transfer/remote_file.h"
#include "domain/errors.h"

namespace reckon {
namespace {

// Some servers give times in their own zone.
constexpr Duration kClockError = std::chrono::hours(13);
constexpr size_t kMaxLineBytes = 8192;
constexpr std::string_view kExplicitTlsScheme = "ftpes";

// Some servers list whole paths.
std::string_view WithoutFolder(std::string_view path) { return path.substr(path.rfind('/') + 1); }

class FtpFile final : public RemoteFile {
 public:
  explicit FtpFile(const RemoteContext& context) : context_(context), address_(context.address) {}

  FileState Stat() override {
    Prepare(address_.url);
    session_.Set(CURLOPT_NOBODY, 1L);
    session_.Set(CURLOPT_FILETIME, 1L);
    if (!Perform({})) context_.ThrowNotThere();
    FileState state;
    if (const int64_t modified = session_.Number(CURLINFO_FILETIME_T); modified >= 0) {
      state = {.stamp = std::to_string(modified),
               .stamp_is_proof = true,
               .quiet_for = QuietSince(Instant(std::chrono::seconds(modified)), kClockError)};
    }
    if (const int64_t size = session_.Number(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T); size >= 0) {
      state.size = size;
    } else {
      // Without the SIZE command, only asking for the file tells whether it is there.
      Prepare(address_.url);
      if (!Perform([](std::string_view) { return false; })) context_.ThrowNotThere();
    }
    return state;
  }

  std::optional<std::string> ReadBeside(std::string_view suffix) override {
    Prepare(address_.UrlBeside(suffix));
    std::string content;
    if (!Perform([&](std::string_view bytes) { return (content += bytes).size() <= kMaxBesideBytes; })) {
      return std::nullopt;
    }
    return content;
  }

  void Fetch(const FileState& state, int64_t offset, FileReceiver& receiver) override {
    Prepare(address_.url);
    session_.Set(CURLOPT_RESUME_FROM_LARGE, curl_off_t{offset});
    const auto on_body = [&](std::string_view bytes) {
      receiver.Receive(bytes);
      return true;
    };
    const CURLcode code = session_.Perform({.on_body = on_body, .on_wait = context_.on_wait});
    if (offset > 0 && (code == CURLE_FTP_COULDNT_USE_REST || code == CURLE_BAD_DOWNLOAD_RESUME)) {
      receiver.Restart();
      return Fetch(state, 0, receiver);
    }
    if (Found(code)) return;
    // FTP has one reply for "missing" and "forbidden". Stat throws for the first.
    Stat();
    throw PermanentFailure(address_.location + ": the server lists the file but refuses to send it");
  }

  // MLSD tells files from folders, but not every server has it.
  void ListFolder(std::string_view, const NameVisitor& visit) override {
    const bool listed = ListWith("MLSD", [&](std::string_view line) {
      // type=file;size=12; name
      const size_t space = line.find(' ');
      const std::string facts = ";" + absl::AsciiStrToLower(std::string(line.substr(0, space)));
      const auto is = [&](const char* type) { return absl::StrContains(facts, fmt::format(";type={};", type)); };
      visit(is("dir") || is("cdir") || is("pdir") ? "" : WithoutFolder(line.substr(space + 1)));
    });
    if (!listed) ListWith("NLST", [&](std::string_view line) { visit(WithoutFolder(line)); });
  }

 private:
  // False if the server lacks the command or the folder. Many servers give the same reply for an empty folder.
  bool ListWith(const char* command, const std::function<void(std::string_view)>& visit_line) {
    Prepare(address_.url.substr(0, address_.url.rfind('/') + 1));
    session_.Set(CURLOPT_CUSTOMREQUEST, command);
    std::string line;
    const auto end_line = [&] {
      if (line.ends_with('\r')) line.pop_back();
      visit_line(std::exchange(line, {}));
    };
    const auto on_body = [&](std::string_view bytes) {
      for (const char c : bytes) {
        if (c == '\n') {
          end_line();
        } else if (line.size() < kMaxLineBytes) {
          line += c;
        } else {
          throw PermanentFailure(address_.location + ": the server's listing has a line that is too long for a name");
        }
      }
      return true;
    };
    const CURLcode code = session_.Perform({.on_body = on_body, .on_wait = context_.on_wait});
    if (code == CURLE_FTP_COULDNT_RETR_FILE && session_.Status() / 100 == 5) return false;
    if (!Found(code)) return false;
    if (!line.empty()) end_line();
    return true;
  }

  void Prepare(std::string url) {
    if (address_.parts.scheme == kExplicitTlsScheme) url.replace(0, kExplicitTlsScheme.size(), "ftp");
    PrepareTransfer(session_, url, "ftp,ftps", context_.settings);
    session_.Authenticate(address_.auth);
    // By whole path, a folder that is not there yet looks like a file that is not, and not like a refusal.
    session_.Set(CURLOPT_FTP_FILEMETHOD, long{CURLFTPMETHOD_NOCWD});
    if (address_.parts.scheme != "ftp") session_.Set(CURLOPT_USE_SSL, long{CURLUSESSL_ALL});
  }

  bool Perform(std::function<bool(std::string_view)> on_body) {
    return Found(session_.Perform({.on_body = std::move(on_body), .on_wait = context_.on_wait}));
  }

  bool Found(CURLcode code) const {
    if (code == CURLE_OK) return true;
    // In FTP, 4xx means "try again" and 5xx means "do not".
    const bool refused = session_.Status() / 100 == 5;
    if (code == CURLE_REMOTE_FILE_NOT_FOUND || (code == CURLE_FTP_COULDNT_RETR_FILE && session_.Status() == 550)) {
      return false;
    }
    if (code == CURLE_LOGIN_DENIED && refused) {
      throw PermanentFailure(
          fmt::format("{}: FTP {}, the server refused the login; check the user, the password and "
                      "whether it requires TLS",
                      address_.location, session_.Status()));
    }
    if (code == CURLE_USE_SSL_FAILED && refused)
      throw PermanentFailure(address_.location + ": the server does not offer TLS");
    if (code == CURLE_SSL_CONNECT_ERROR && absl::StrContains(session_.Describe(code), "wrong version number")) {
      throw PermanentFailure(address_.location + ": the server does not start with TLS; for AUTH TLS, write ftpes://");
    }
    if (refused && (code == CURLE_REMOTE_ACCESS_DENIED || code == CURLE_FTP_COULDNT_RETR_FILE)) {
      throw PermanentFailure(session_.Describe(code));
    }
    ThrowTransferFailure(session_, code);
  }

  const RemoteContext& context_;
  const Address& address_;
  CurlSession session_;
};

}  // namespace

std::unique_ptr<RemoteFile> OpenFtpFile(const RemoteContext& context) { return std::make_unique<FtpFile>(context); }

}  // namespace reckon
