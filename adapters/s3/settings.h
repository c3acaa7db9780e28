#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "domain/names.h"

namespace reckon {

struct S3Keys {
  std::string access_key;
  std::string secret_key;
  std::string session_token;
};

enum class S3CredentialSource : uint8_t { kKeys, kInstance, kContainer, kWebIdentity };
constexpr auto NamesOf(S3CredentialSource) { return Names("keys", "instance", "container", "web_identity"); }

struct S3Settings {
  // The bucket's address, without a slash at its end.
  std::string url;
  // In front of every key; empty, or ends with a slash.
  std::string prefix;
  std::string region = "us-east-1";
  std::filesystem::path ca_file;

  S3CredentialSource credentials = S3CredentialSource::kKeys;
  // For kKeys.
  S3Keys keys;
  // For a role: where to ask instead of the usual place. Without a slash at its end.
  std::string credentials_url;
};

// For the providers whose host names are known to hold the region that a signature needs.
std::optional<std::string> RegionInUrl(const std::string& url);

// Where AWS has this bucket.
std::string AwsBucketUrl(const std::string& bucket, const std::string& region);
// `url` is a provider's address, or already that of the bucket. Empty if its path names something else.
std::optional<std::string> BucketUrlAt(const std::string& url, const std::string& bucket);

// True for https, and for http to loopback or to the link-local addresses at which AWS gives out credentials.
bool MayCarryCredentials(const std::string& url);

}  // namespace reckon
