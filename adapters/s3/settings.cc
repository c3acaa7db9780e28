#include "adapters/s3/settings.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "adapters/http/url.h"

namespace reckon {
namespace {

constexpr std::array kRegionalDomains = {".vpce.amazonaws.com", ".vpce.amazonaws.com.cn", ".amazonaws.com",
                                         ".amazonaws.com.cn",   ".wasabisys.com",         ".backblazeb2.com"};
constexpr std::array kCredentialHosts = {"169.254.169.254", "[fd00:ec2::254]", "169.254.170.2", "169.254.170.23",
                                         "[fd00:ec2::23]"};

// Such as "eu-west-1" or "us-gov-west-1", and not "external-1" or "accelerate".
bool IsRegion(absl::string_view label) {
  const std::vector<absl::string_view> words = absl::StrSplit(label, '-', absl::SkipEmpty());
  return words.size() >= 3 && std::ranges::all_of(words.back(), absl::ascii_isdigit);
}

}  // namespace

std::optional<std::string> RegionInUrl(const std::string& url) {
  const std::string host = ParseUrl(url).value_or(Url()).host;
  for (const char* domain : kRegionalDomains) {
    absl::string_view names = host;
    if (!absl::ConsumeSuffix(&names, domain)) continue;
    // Only the last name counts: a bucket's own may look like a region.
    absl::string_view last = names.substr(names.rfind('.') + 1);
    last = absl::StripPrefix(absl::StripPrefix(last, "s3-"), "fips-");
    return IsRegion(last) ? std::optional(std::string(last)) : std::nullopt;
  }
  return std::nullopt;
}

std::string AwsBucketUrl(const std::string& bucket, const std::string& region) {
  const std::string host = fmt::format("s3.{}.amazonaws.com{}", region, region.starts_with("cn-") ? ".cn" : "");
  // AWS's certificate does not cover a host name with further dots.
  if (bucket.find('.') != std::string::npos) return fmt::format("https://{}/{}", host, bucket);
  return fmt::format("https://{}.{}", bucket, host);
}

std::optional<std::string> BucketUrlAt(const std::string& url, const std::string& bucket) {
  const Url parts = ParseUrl(url).value_or(Url());
  if (parts.path.ends_with("/" + bucket)) return url;
  if (parts.path != "/") return std::nullopt;
  return parts.host.starts_with(bucket + ".") ? url : url + "/" + bucket;
}

bool MayCarryCredentials(const std::string& url) {
  const Url parts = ParseUrl(url).value_or(Url());
  const bool local = IsLoopbackUrl(url) || std::ranges::count(kCredentialHosts, parts.host) != 0;
  return parts.scheme == "https" || (parts.scheme == "http" && local);
}

}  // namespace reckon
