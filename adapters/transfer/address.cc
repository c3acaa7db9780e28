#include "adapters/transfer/address.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>

#include "domain/errors.h"

namespace reckon {
namespace {

constexpr std::string_view kFilePrefix = "file://";
constexpr std::array<std::string_view, 7> kNetworkSchemes = {"http", "https", "ftp", "ftps", "ftpes", "sftp", "s3"};

// People paste paths after file://, so a space, "?" and "#" are part of the name.
Address LocalAddress(const std::string& url) {
  const std::string path = UrlUnescape(std::string_view(url).substr(kFilePrefix.size()));
  if (!path.starts_with('/'))
    throw UsageError("a file:// source needs an absolute path, as in file:///bills/{date}.csv");
  return {.url = url, .parts = {.scheme = "file", .path = path}, .location = url};
}

Address NetworkAddress(const std::string& url, HttpAuth auth) {
  const auto parts = ParseUrl(url);
  if (!parts || std::find(kNetworkSchemes.begin(), kNetworkSchemes.end(), parts->scheme) == kNetworkSchemes.end()) {
    throw UsageError("the source is not a well-formed file://, http(s)://, ftp(s)://, ftpes://, sftp:// or s3:// URL");
  }
  if ((!parts->user.empty() && !auth.user.empty()) || (!parts->password.empty() && !auth.password.empty())) {
    throw UsageError("the source's user or password is given twice: in the URL and as a setting");
  }
  auth.user += parts->user;
  auth.password += parts->password;
  return {.url = WithoutCredentials(url), .parts = *parts, .auth = std::move(auth), .location = PrintableUrl(url)};
}

}  // namespace

Address Address::Of(const SourceSettings& settings, ReconDate date) {
  const std::string url = settings.UrlFor(date);
  Address address = url.starts_with(kFilePrefix)
                        ? LocalAddress(url)
                        : NetworkAddress(absl::StrReplaceAll(url, {{" ", "%20"}}), settings.auth);
  address.file_name = std::filesystem::path(address.parts.path).filename();
  if (address.file_name.empty()) {
    if (!address.parts.scheme.starts_with("http")) throw UsageError("the source names a folder, not a file");
    address.file_name = FormatDate(date);
  }
  return address;
}

std::string Address::UrlBeside(std::string_view suffix) const {
  return std::string(url).insert(std::min(url.find_first_of("?#"), url.size()), suffix);
}

}  // namespace reckon
