#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "adapters/http/url.h"
#include "adapters/s3/settings.h"
#include "config/readers.h"

namespace reckon {
namespace {

std::string ReadAddress(const Section& section, std::string_view key, std::string_view what) {
  std::string address = section.Required(key, section.Text(key));
  if (address.ends_with('/')) address.pop_back();
  const auto url = ParseUrl(address);
  if (!url || (url->scheme != "http" && url->scheme != "https") || address.find_first_of("@?#") != std::string::npos) {
    section.Refuse(key, fmt::format("must be {} https:// address, without a user or a query", what));
  }
  return address;
}

std::string ReadUrl(const Section& section, std::string_view what) {
  std::string url = ReadAddress(section, "url", what);
  if (section.Flag("tls").value_or(!IsLoopbackUrl(url)) && ParseUrl(url)->scheme != "https") {
    section.Refuse("url", "must be https, unless tls = false");
  }
  return url;
}

void ReadRegion(const Section& section, S3Settings& s3) {
  const auto in_url = RegionInUrl(s3.url);
  Set(s3.region, in_url);
  Set(s3.region, section.Text("region"));
  if (in_url && s3.region != *in_url) section.Refuse("region", fmt::format("differs from the url's, {}", *in_url));
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; };
  if (s3.region.empty() || !std::ranges::all_of(s3.region, plain)) {
    section.Refuse("region", R"(must be such as "eu-west-1")");
  }
}

void ReadCredentials(const Section& section, S3Settings& s3) {
  Set(s3.credentials, section.Choice<S3CredentialSource>("credentials"));
  if (s3.credentials == S3CredentialSource::kKeys) {
    if (section.Has("credentials_url")) section.Refuse("credentials_url", "needs credentials to name a kind of role");
    const auto access_key = section.Secret("access_key");
    if (!access_key) section.Refuse("access_key_env", "is required, unless credentials names a kind of role");
    s3.keys = {.access_key = *access_key,
               .secret_key = section.Required("secret_key_env", section.Secret("secret_key")),
               .session_token = section.Secret("session_token").value_or("")};
    return;
  }
  if (section.Secret("access_key") || section.Secret("secret_key") || section.Secret("session_token")) {
    section.Refuse("credentials", "names a kind of role, so keys cannot be given too");
  }
  if (!section.Has("credentials_url")) return;
  s3.credentials_url = ReadAddress(section, "credentials_url", "an");
  if (!MayCarryCredentials(s3.credentials_url)) section.Refuse("credentials_url", "must be https, or on this machine");
}

}  // namespace

std::shared_ptr<const S3Settings> ReadS3(const Section& section) {
  S3Settings s3{.url = ReadUrl(section, "the bucket's")};
  Set(s3.ca_file, section.Path("ca_file"));
  Set(s3.prefix, section.Text("prefix"));
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '/'; };
  if (!std::ranges::all_of(s3.prefix, plain) || s3.prefix.starts_with('/')) {
    section.Refuse("prefix", R"(must be such as "reckon/", of letters, digits, -, _ and /)");
  }
  if (!s3.prefix.empty() && !s3.prefix.ends_with('/')) s3.prefix += '/';
  ReadRegion(section, s3);
  ReadCredentials(section, s3);
  return std::make_shared<const S3Settings>(std::move(s3));
}

std::shared_ptr<const S3Settings> ReadBucketOfSource(const Section& fetch, const std::string& bucket) {
  S3Settings s3;
  if (fetch.Has("url")) {
    const auto url = BucketUrlAt(ReadUrl(fetch, "the provider's"), bucket);
    if (!url)
      fetch.Refuse("url", fmt::format("must have no path, or one that ends with the source's bucket, {}", bucket));
    s3.url = *url;
  }
  ReadRegion(fetch, s3);
  if (s3.url.empty()) s3.url = AwsBucketUrl(bucket, s3.region);
  Set(s3.ca_file, fetch.Path("ca_file"));
  ReadCredentials(fetch, s3);
  return std::make_shared<const S3Settings>(std::move(s3));
}

}  // namespace reckon
