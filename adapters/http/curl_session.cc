#include "adapters/http/curl_session.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <utility>

#include "adapters/http/url.h"
#include "domain/errors.h"

namespace reckon {
namespace {

constexpr size_t kMaxResponseHeaders = 1000;

bool HasLineBreak(std::string_view text) {
  return text.find_first_of(std::string_view("\r\n\0", 3)) != std::string_view::npos;
}

void ValidateHeader(const std::string& name, const std::string& value) {
  const auto allowed = [](char c) { return absl::ascii_isgraph(c) && c != ':' && c != ';'; };
  // A malformed name is not shown: it may be a whole header line, secret included.
  if (name.empty() || !std::all_of(name.begin(), name.end(), allowed)) {
    throw UsageError("an HTTP header's name is empty, or holds a space, a colon or a line break");
  }
  if (HasLineBreak(value)) throw UsageError(fmt::format("the HTTP header {} holds a line break", name));
}

}  // namespace

void ValidateAuth(const HttpAuth& auth) {
  if (!auth.user.empty() && !auth.bearer_token.empty()) throw UsageError("give a user or a bearer token, not both");
  if (HasLineBreak(auth.user) || HasLineBreak(auth.password) || HasLineBreak(auth.bearer_token)) {
    throw UsageError("a user, password or bearer token holds a line break");
  }
  for (const auto& [name, value] : auth.headers) ValidateHeader(name, value);
}

CurlSession::CurlSession() {
  static const CURLcode initialized = curl_global_init(CURL_GLOBAL_DEFAULT);
  CheckOption(initialized);
  handle_.reset(curl_easy_init());
  if (!handle_) throw std::bad_alloc();
}

void CurlSession::Prepare(const std::string& url, const char* protocols, const std::filesystem::path& ca_file) {
  curl_easy_reset(handle_.get());
  request_headers_.reset();
  url_ = url;
  Set(CURLOPT_URL, url.c_str());
  Set(CURLOPT_PROTOCOLS_STR, protocols);
  Set(CURLOPT_NOSIGNAL, 1L);
  Set(CURLOPT_TCP_KEEPALIVE, 1L);
  Set(CURLOPT_USERAGENT, "reckon");
  Set(CURLOPT_SSLVERSION, long{CURL_SSLVERSION_TLSv1_2});
  Set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  if (IsLoopbackUrl(url)) Set(CURLOPT_PROXY, "");
  if (!ca_file.empty()) {
    Set(CURLOPT_CAINFO, ca_file.c_str());
    Set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
  }
  Set(CURLOPT_ERRORBUFFER, error_.data());
  Set(CURLOPT_HEADERFUNCTION, &OnHeader);
  Set(CURLOPT_HEADERDATA, this);
  Set(CURLOPT_WRITEFUNCTION, &OnBody);
  Set(CURLOPT_WRITEDATA, this);
  Set(CURLOPT_XFERINFOFUNCTION, &OnWait);
  Set(CURLOPT_XFERINFODATA, this);
  Set(CURLOPT_NOPROGRESS, 0L);
}

void CurlSession::AddHeader(const std::string& name, const std::string& value) {
  ValidateHeader(name, value);
  // To libcurl, "Name:" removes a header and "Name;" is an empty one.
  const std::string line = value.empty() ? name + ";" : name + ": " + value;
  curl_slist* list = curl_slist_append(request_headers_.get(), line.c_str());
  if (list == nullptr) throw std::bad_alloc();
  if (!request_headers_) request_headers_.reset(list);
  Set(CURLOPT_HTTPHEADER, list);
}

void CurlSession::Authenticate(const HttpAuth& auth) {
  ValidateAuth(auth);
  if (!auth.user.empty()) Set(CURLOPT_USERNAME, auth.user.c_str());
  if (!auth.user.empty() || !auth.password.empty()) Set(CURLOPT_PASSWORD, auth.password.c_str());
  if (!auth.aws_sigv4.empty()) Set(CURLOPT_AWS_SIGV4, auth.aws_sigv4.c_str());
  if (!auth.bearer_token.empty()) AddHeader("Authorization", "Bearer " + auth.bearer_token);
  for (const auto& [name, value] : auth.headers) AddHeader(name, value);
}

CURLcode CurlSession::Perform(const Callbacks& callbacks) {
  response_headers_.clear();
  stopped_ = false;
  callbacks_ = &callbacks;
  const CURLcode code = curl_easy_perform(handle_.get());
  callbacks_ = nullptr;
  if (callback_failure_) std::rethrow_exception(std::exchange(callback_failure_, nullptr));
  return stopped_ ? CURLE_OK : code;
}

int CurlSession::Status() const {
  long status = 0;
  curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &status);
  return static_cast<int>(status);
}

int64_t CurlSession::Number(CURLINFO info) const {
  curl_off_t number = -1;
  curl_easy_getinfo(handle_.get(), info, &number);
  return number;
}

std::string CurlSession::RedirectUrl() const {
  const char* url = nullptr;
  curl_easy_getinfo(handle_.get(), CURLINFO_REDIRECT_URL, &url);
  return url == nullptr ? "" : url;
}

std::string CurlSession::Describe(CURLcode code) const {
  return fmt::format("{}: {}", PrintableUrl(url_), error_[0] != '\0' ? error_.data() : curl_easy_strerror(code));
}

void CurlSession::CheckOption(CURLcode code) {
  if (code != CURLE_OK) throw PermanentFailure(fmt::format("cannot set up libcurl: {}", curl_easy_strerror(code)));
}

size_t CurlSession::OnHeader(char* bytes, size_t, size_t size, void* self) {
  HttpHeaders& headers = static_cast<CurlSession*>(self)->response_headers_;
  const absl::string_view line(bytes, size);
  if (line.substr(0, 5) == "HTTP/") {
    headers.clear();  // Those of an interim answer.
  } else if (const size_t colon = line.find(':'); colon != absl::string_view::npos) {
    if (headers.size() == kMaxResponseHeaders) return 0;
    headers.emplace_back(line.substr(0, colon), absl::StripAsciiWhitespace(line.substr(colon + 1)));
  }
  return size;
}

size_t CurlSession::OnBody(char* bytes, size_t, size_t size, void* self) {
  auto& session = *static_cast<CurlSession*>(self);
  if (session.callbacks_ == nullptr || !session.callbacks_->on_body) return size;
  try {
    if (session.callbacks_->on_body({bytes, size})) return size;
    session.stopped_ = true;
  } catch (...) {
    session.callback_failure_ = std::current_exception();
  }
  return CURL_WRITEFUNC_ERROR;
}

int CurlSession::OnWait(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  auto& session = *static_cast<CurlSession*>(self);
  if (session.callbacks_ == nullptr || !session.callbacks_->on_wait || session.callback_failure_) return 0;
  try {
    session.callbacks_->on_wait();
    return 0;
  } catch (...) {
    session.callback_failure_ = std::current_exception();
    return 1;
  }
}

}  // namespace reckon
