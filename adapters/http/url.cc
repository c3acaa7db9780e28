#include "adapters/http/url.h"

#include <absl/strings/ascii.h>
#include <arpa/inet.h>
#include <curl/curl.h>

#include <memory>
#include <new>

namespace reckon {
namespace {

using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

class CurlUrl {
 public:
  explicit CurlUrl(std::string_view url)
      : valid_(url.find('\0') == std::string_view::npos &&
               curl_url_set(handle_.get(), CURLUPART_URL, std::string(url).c_str(), CURLU_NON_SUPPORT_SCHEME) ==
                   CURLUE_OK) {}

  bool Valid() const { return valid_; }
  void Remove(CURLUPart part) { curl_url_set(handle_.get(), part, nullptr, 0); }

  std::string Get(CURLUPart part, unsigned flags = 0) const {
    char* text = nullptr;
    if (curl_url_get(handle_.get(), part, &text, flags) != CURLUE_OK) return {};
    return CurlText(text, curl_free).get();
  }

 private:
  std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> handle_{curl_url(), curl_url_cleanup};
  bool valid_;
};

}  // namespace

std::optional<Url> ParseUrl(std::string_view url) {
  const CurlUrl parsed(url);
  if (!parsed.Valid()) return std::nullopt;
  const std::string port = parsed.Get(CURLUPART_PORT, CURLU_DEFAULT_PORT);
  return Url{.scheme = absl::AsciiStrToLower(parsed.Get(CURLUPART_SCHEME)),
             .user = parsed.Get(CURLUPART_USER, CURLU_URLDECODE),
             .password = parsed.Get(CURLUPART_PASSWORD, CURLU_URLDECODE),
             .host = absl::AsciiStrToLower(parsed.Get(CURLUPART_HOST)),
             .port = port.empty() ? 0 : std::stoi(port),
             .path = parsed.Get(CURLUPART_PATH, CURLU_URLDECODE)};
}

std::string UrlEscape(std::string_view text) {
  if (text.empty()) return {};
  const CurlText escaped(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
  if (!escaped) throw std::bad_alloc();
  return escaped.get();
}

std::string UrlUnescape(std::string_view text) {
  if (text.empty()) return {};
  int size = 0;
  const CurlText decoded(curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size), curl_free);
  if (!decoded) throw std::bad_alloc();
  return {decoded.get(), static_cast<size_t>(size)};
}

bool IsLoopbackUrl(std::string_view url) {
  const auto parsed = ParseUrl(url);
  if (!parsed) return false;
  in_addr address{};
  if (inet_pton(AF_INET, parsed->host.c_str(), &address) == 1) return ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET;
  return parsed->host == "localhost" || parsed->host == "[::1]";
}

std::string WithoutCredentials(std::string_view url) {
  CurlUrl parsed(url);
  for (const CURLUPart part : {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_OPTIONS}) parsed.Remove(part);
  return parsed.Get(CURLUPART_URL);
}

std::string PrintableUrl(std::string_view url) {
  if (!CurlUrl(url).Valid()) return "(a malformed URL)";
  const std::string anonymous = WithoutCredentials(url);
  return anonymous.substr(0, anonymous.find_first_of("?#"));
}

}  // namespace reckon
