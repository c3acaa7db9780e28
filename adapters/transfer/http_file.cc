#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/strip.h>
#include <fmt/core.h>

#include <ctime>

#include "adapters/transfer/curl_transfer.h"
#include "adapters/transfer/remote_file.h"
#include "adapters/transfer/transfer.h"
#include "domain/errors.h"

namespace reckon {
namespace {

constexpr int kMaxRedirects = 10;
constexpr size_t kHeadBytes = 512;

enum HttpStatus {
  kOk = 200,
  kAccepted = 202,
  kNoContent = 204,
  kPartialContent = 206,
  kUnauthorized = 401,
  kForbidden = 403,
  kNotFound = 404,
  kRequestTimeout = 408,
  kGone = 410,
  kTooEarly = 425,
  kTooManyRequests = 429,
  kFirstServerError = 500,
};

bool IsPassing(int status) {
  return status >= kFirstServerError || status == kRequestTimeout || status == kTooEarly || status == kTooManyRequests;
}

absl::string_view SkipBlanks(std::string_view body) {
  return absl::StripLeadingAsciiWhitespace(absl::StripPrefix({body.data(), body.size()}, "\xEF\xBB\xBF"));
}

bool IsWebPage(std::string_view body) {
  const std::string head = absl::AsciiStrToLower(SkipBlanks(body.substr(0, kHeadBytes)));
  const auto has = [&](const char* tag) { return absl::StrContains(head, tag); };
  return head.starts_with('<') && (has("<!doctype html") || has("<html") || has("<head>") || has("<body"));
}

bool MayKeepCredentials(const Url& from, const Url& to) {
  const bool upgrade = from.scheme == "http" && from.port == 80 && to.scheme == "https" && to.port == 443;
  return from.host == to.host && (from.port == to.port || upgrade);
}

class HttpFile final : public RemoteFile {
 public:
  explicit HttpFile(const RemoteContext& context) : context_(context), address_(context.address) {}

  FileState Stat() override {
    Request({.url = address_.url, .head_only = true});
    // Servers refuse HEAD with any status, or answer it carelessly, so only a plain yes is believed.
    if (session_.Status() != kOk || ContentLength().value_or(0) == 0 ||
        absl::StrContains(Header("Content-Type"), "html")) {
      const std::string head = ReadFront(address_.url, kHeadBytes);
      RequireFile();
      RejectWebPage(head);
    }
    return StateFromHeaders();
  }

  std::optional<std::string> ReadBeside(std::string_view suffix) override {
    std::string content = ReadFront(address_.UrlBeside(suffix), kMaxBesideBytes);
    const int status = session_.Status();
    if (IsPassing(status)) throw TransportError(fmt::format("{}{}: HTTP {}", address_.location, suffix, status));
    // The statement itself was allowed, so 403 means "no such file", as it does at S3. So does an error document.
    const absl::string_view text = SkipBlanks(content);
    if (status != kOk || absl::StartsWith(text, "<") || absl::StartsWith(text, "{")) return std::nullopt;
    return content;
  }

  void Fetch(const FileState& state, int64_t offset, FileReceiver& receiver) override {
    if (offset > 0 && FetchRest(state, offset, receiver)) return;
    receiver.Restart();
    bool first = true;
    Request({.url = address_.url, .on_body = [&](std::string_view bytes) {
               RequireFile();
               if (std::exchange(first, false)) RejectWebPage(bytes);
               receiver.Receive(bytes);
               return true;
             }});
    RequireFile();
  }

  void ListFolder(std::string_view, const NameVisitor&) override { throw UsageError("HTTP cannot list a folder"); }

 private:
  struct Call {
    std::string url;
    bool head_only = false;
    HttpHeaders headers;
    std::function<bool(std::string_view)> on_body;
  };

  // False if the server will not, or cannot prove that the rest belongs to the same file.
  bool FetchRest(const FileState& state, int64_t offset, FileReceiver& receiver) {
    const std::string range = fmt::format("bytes {}-{}/{}", offset, *state.size - 1, *state.size);
    bool continues = false;
    Request({.url = address_.url,
             .headers = {{"Range", fmt::format("bytes={}-", offset)}, {"If-Range", state.stamp}},
             .on_body = [&](std::string_view bytes) {
               continues = continues || (session_.Status() == kPartialContent && Header("Content-Range") == range &&
                                         StateFromHeaders().stamp == state.stamp);
               if (continues) receiver.Receive(bytes);
               return continues;
             }});
    if (IsPassing(session_.Status())) RequireFile();
    return continues;
  }

  // Redirects are followed here, because libcurl would take custom headers along to another host.
  void Request(const Call& call) {
    std::string url = call.url;
    bool with_credentials = true;
    for (int redirects = 0; redirects <= kMaxRedirects; ++redirects) {
      PrepareTransfer(session_, url, "http,https", context_.settings);
      if (with_credentials) session_.Authenticate(address_.auth);
      if (call.head_only) session_.Set(CURLOPT_NOBODY, 1L);
      for (const auto& [name, value] : call.headers) session_.AddHeader(name, value);
      size_t ignored = 0;
      const auto on_body = [&](std::string_view bytes) {
        // libcurl works out a redirect's target only once the answer has ended.
        return IsRedirect() ? (ignored += bytes.size()) <= kMaxBesideBytes : call.on_body(bytes);
      };
      const CURLcode code = session_.Perform({.on_body = on_body, .on_wait = context_.on_wait});
      if (code == CURLE_GOT_NOTHING && call.head_only) return;
      if (code != CURLE_OK) ThrowTransferFailure(session_, code);
      if (!IsRedirect()) return;

      const Url from = *ParseUrl(url);
      url = session_.RedirectUrl();
      const auto to = ParseUrl(url);
      if (!to || !(to->scheme == "https" || (to->scheme == "http" && from.scheme == "http"))) {
        throw PermanentFailure(fmt::format("{} redirects to {}, which is less safe and is not followed",
                                           address_.location, PrintableUrl(url)));
      }
      with_credentials = with_credentials && MayKeepCredentials(from, *to);
    }
    throw PermanentFailure(fmt::format("{} redirects more than {} times", address_.location, kMaxRedirects));
  }

  // All of the body, or else more than `bytes` of it.
  std::string ReadFront(const std::string& url, size_t bytes) {
    std::string front;
    Request({.url = url, .on_body = [&](std::string_view piece) { return (front += piece).size() <= bytes; }});
    return front;
  }

  void RequireFile() const {
    const int status = session_.Status();
    if (status == kOk) return;
    if (status == kNotFound || status == kGone || status == kAccepted || status == kNoContent) context_.ThrowNotThere();
    if (status == kForbidden && context_.settings.forbidden_means_missing) {
      throw SourceNotReady(address_.location + " is not there yet, or the user may not read it (HTTP 403)");
    }
    const std::string answer = fmt::format("{}: HTTP {}", address_.location, status);
    if (IsPassing(status)) throw TransportError(answer);
    if (status != kUnauthorized && status != kForbidden) throw PermanentFailure(answer);
    throw PermanentFailure(answer + ", the credentials are wrong, missing or not enough");
  }

  void RejectWebPage(std::string_view head) const {
    if (!IsWebPage(head)) return;
    throw SourceNotReady(address_.location + " gives a web page, not a file: it is not there yet, or needs a login");
  }

  FileState StateFromHeaders() const {
    FileState state{.size = ContentLength(), .stamp = Header("Last-Modified")};
    if (const time_t modified = curl_getdate(state.stamp.c_str(), nullptr); modified >= 0) {
      const time_t server_time = curl_getdate(Header("Date").c_str(), nullptr);
      const time_t age = (server_time >= 0 ? server_time : std::time(nullptr)) - modified;
      // A program that makes the file anew for each request stamps it with the present second, or the one before.
      state.stamp_is_proof = age > 1;
      state.quiet_for = std::chrono::seconds(std::max<time_t>(age - 1, 0));
    }
    if (const std::string tag = Header("ETag"); !tag.empty() && !tag.starts_with("W/")) {
      state.stamp = tag;
      state.stamp_is_proof = true;
    }
    return state;
  }

  std::optional<int64_t> ContentLength() const {
    const int64_t length = session_.Number(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
    return length < 0 ? std::nullopt : std::optional(length);
  }
  bool IsRedirect() const { return session_.Status() / 100 == 3 && !Header("Location").empty(); }
  std::string Header(std::string_view name) const { return FindHeader(session_.ResponseHeaders(), name).value_or(""); }

  const RemoteContext& context_;
  const Address& address_;
  CurlSession session_;
};

}  // namespace

std::unique_ptr<RemoteFile> OpenHttpFile(const RemoteContext& context) { return std::make_unique<HttpFile>(context); }

}  // namespace reckon
