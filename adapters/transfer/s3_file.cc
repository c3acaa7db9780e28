#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <map>
#include <mutex>

#include "adapters/files/digest.h"
#include "adapters/s3/credentials.h"
#include "adapters/s3/requests.h"
#include "adapters/s3/xml.h"
#include "adapters/transfer/curl_transfer.h"
#include "adapters/transfer/remote_file.h"
#include "adapters/transfer/transfer.h"
#include "domain/errors.h"

namespace reckon {
namespace {

constexpr size_t kMaxPageBytes = size_t{16} << 20;
// A page holds up to 1,000 keys, but may hold none, so the limit on names alone would not end a listing.
constexpr int kMaxPages = 10'000;

enum HttpStatus { kOk = 200, kPartialContent = 206, kForbidden = 403, kNotFound = 404, kPreconditionFailed = 412 };

// Kept for the life of the process, so that a role's keys are not asked for again for each file.
S3Credentials& CredentialsOf(const std::shared_ptr<const S3Settings>& settings) {
  static std::mutex mutex;
  static std::map<std::shared_ptr<const S3Settings>, S3Credentials> kept;
  const std::scoped_lock lock(mutex);
  return kept.try_emplace(settings, *settings).first->second;
}

class S3File final : public RemoteFile {
 public:
  explicit S3File(const RemoteContext& context)
      : context_(context),
        bucket_(*context.settings.s3),
        credentials_(CredentialsOf(context.settings.s3)),
        key_(context.address.parts.path.substr(1)) {}

  FileState Stat() override {
    HttpResponse answer = Request({.path = EscapeS3Key(key_), .head_only = true});
    // Only the answer to a GET says why, and so tells a missing file from a missing bucket.
    if (answer.status != kOk) answer = ReadFront(EscapeS3Key(key_), 0);
    RequireFile(answer);
    const int64_t size = session_.Number(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
    const std::string tag = FindHeader(answer.headers, "ETag").value_or("");
    // An object appears whole or not at all, so it needs no quiet period.
    return {.size = size < 0 ? std::nullopt : std::optional(size),
            .stamp = tag,
            .stamp_is_proof = !tag.empty(),
            .quiet_for = Duration::max()};
  }

  std::optional<std::string> ReadBeside(std::string_view suffix) override {
    const std::string key = key_ + std::string(suffix);
    HttpResponse answer = ReadFront(EscapeS3Key(key), kMaxBesideBytes);
    // S3 answers 403 for a missing object to a caller that may not list the bucket.
    if (answer.status == kNotFound || answer.status == kForbidden) return std::nullopt;
    if (answer.status != kOk) ThrowFailure("GET " + key, answer);
    return std::move(answer.body);
  }

  void Fetch(const FileState& state, int64_t offset, FileReceiver& receiver) override {
    Call call{.path = EscapeS3Key(key_)};
    if (state.stamp_is_proof) call.headers.emplace_back("If-Match", state.stamp);
    if (offset > 0) call.headers.emplace_back("Range", fmt::format("bytes={}-", offset));
    bool first = true;
    call.on_body = [&](std::string_view bytes) {
      if (std::exchange(first, false) && session_.Status() != kPartialContent) receiver.Restart();
      receiver.Receive(bytes);
      return true;
    };
    const HttpResponse answer = Request(call);
    if (answer.status == kPreconditionFailed) {
      throw SourceNotReady(context_.address.location + " changed during the download");
    }
    if (answer.status != kPartialContent) RequireFile(answer);
  }

  void ListFolder(std::string_view start_of_name, const NameVisitor& visit) override {
    const std::string folder = key_.substr(0, key_.rfind('/') + 1);
    // Before 8.3, libcurl signs a query as it is written, so its names must be in order.
    const std::string query =
        "delimiter=%2F&encoding-type=url&list-type=2&prefix=" + UrlEscape(folder + std::string(start_of_name));
    std::string token;
    for (int pages = 0; pages < kMaxPages; ++pages) {
      const std::string page = ReadPage(token.empty() ? query : "continuation-token=" + UrlEscape(token) + "&" + query);
      // Not every provider encodes the keys when asked to.
      const bool encoded = ElementText(page, "EncodingType") == "url";
      for (const std::string& listed : ListedKeys(page)) {
        std::string key = UnescapeXml(listed);
        if (encoded) key = UrlUnescape(absl::StrReplaceAll(key, {{"+", " "}}));
        if (key.starts_with(folder)) visit(std::string_view(key).substr(folder.size()));
      }
      if (ElementText(page, "IsTruncated") != "true") return;
      token = UnescapeXml(ElementText(page, "NextContinuationToken"));
      if (token.empty()) throw PermanentFailure(bucket_.url + " gives part of a listing, and no way to the rest");
    }
    throw PermanentFailure(fmt::format("{}: the listing has more than {} pages", context_.address.location, kMaxPages));
  }

 private:
  struct Call {
    std::string path;
    bool head_only = false;
    HttpHeaders headers;
    // Gets the body of a success. That of a failure is returned.
    std::function<bool(std::string_view)> on_body;
  };

  HttpResponse Request(const Call& call) {
    const S3Keys keys = credentials_.Current();
    HttpResponse answer = SendSigned(call, keys);
    // A role's keys can end early, or this machine's clock may be slow.
    if (RefusesCredentials(answer) && credentials_.Replace(keys)) return SendSigned(call, credentials_.Current());
    return answer;
  }

  HttpResponse SendSigned(const Call& call, const S3Keys& keys) {
    PrepareTransfer(session_, bucket_.url + "/" + call.path, "http,https", context_.settings);
    session_.Authenticate(S3Signing(bucket_, keys));
    session_.AddHeader("x-amz-content-sha256", HexDigest(DigestKind::kSha256, ""));
    for (const auto& [name, value] : call.headers) session_.AddHeader(name, value);
    if (call.head_only) session_.Set(CURLOPT_NOBODY, 1L);
    std::string error;
    const auto on_body = [&](std::string_view bytes) {
      return session_.Status() / 100 == 2 ? call.on_body(bytes) : (error += bytes).size() <= kMaxBesideBytes;
    };
    const CURLcode code = session_.Perform({.on_body = on_body, .on_wait = context_.on_wait});
    if (code != CURLE_OK) ThrowTransferFailure(session_, code);
    return {session_.Status(), session_.ResponseHeaders(), std::move(error)};
  }

  // With all of the body, or else more than `bytes` of it.
  HttpResponse ReadFront(std::string path, size_t bytes) {
    std::string front;
    HttpResponse answer = Request(
        {.path = std::move(path), .on_body = [&](std::string_view piece) { return (front += piece).size() <= bytes; }});
    if (answer.status == kOk) answer.body = std::move(front);
    return answer;
  }

  std::string ReadPage(const std::string& query) {
    HttpResponse answer = ReadFront("?" + query, kMaxPageBytes);
    if (answer.status != kOk) ThrowFailure("a request to list it", answer);
    if (answer.body.find("</ListBucketResult>") == std::string::npos) {
      throw PermanentFailure(bucket_.url + " does not answer with a bucket's listing; check the source's fetch.url");
    }
    return std::move(answer.body);
  }

  void RequireFile(const HttpResponse& answer) const {
    if (answer.status == kOk) return;
    if (S3ErrorCode(answer) == "NoSuchKey") context_.ThrowNotThere();
    ThrowFailure("GET " + key_, answer);
  }

  [[noreturn]] void ThrowFailure(const std::string& request, const HttpResponse& answer) const {
    const std::string_view code = S3ErrorCode(answer);
    if (answer.status == kNotFound && code.empty()) {
      throw UsageError(bucket_.url + " does not answer as a bucket does (HTTP 404); check the source's fetch.url");
    }
    if (code == "InvalidBucketName" || code == "InvalidArgument" || code == "InvalidRequest") {
      throw UsageError(
          fmt::format("{} answers {} with {}; check the source and its fetch table", bucket_.url, request, code));
    }
    if (code == "InvalidObjectState") {
      throw PermanentFailure(context_.address.location + " is archived, and must be restored before it can be read");
    }
    std::string_view to_check = "the source's fetch table";
    if (code == "NoSuchBucket") to_check = "the bucket's name in the source";
    if (code == "AccessDenied") to_check = "that the key in the source's fetch table may read and list the bucket";
    ThrowS3Failure(bucket_, to_check, request, answer);
  }

  const RemoteContext& context_;
  const S3Settings& bucket_;
  S3Credentials& credentials_;
  const std::string key_;
  CurlSession session_;
};

}  // namespace

std::unique_ptr<RemoteFile> OpenS3File(const RemoteContext& context) { return std::make_unique<S3File>(context); }

}  // namespace reckon
