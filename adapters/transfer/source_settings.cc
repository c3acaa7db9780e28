#include "adapters/transfer/source_settings.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "adapters/http/curl_session.h"
#include "adapters/transfer/address.h"
#include "adapters/transfer/host_key.h"
#include "adapters/transfer/name_pattern.h"
#include "adapters/transfer/ssh_algorithms.h"
#include "domain/errors.h"

namespace reckon {
namespace {

constexpr std::string_view kFormatPrefix = "date:";

void Require(bool holds, std::string_view message) {
  if (!holds) throw UsageError(std::string(message));
}

// The placeholder is not quoted in the message, since a brace may be part of a secret.
std::string FillPlaceholder(std::string_view placeholder, ReconDate date) {
  if (placeholder == "date") return FormatDate(date);
  std::string wildcard = fmt::format("{{{}}}", placeholder);
  if (wildcard == NamePattern::kPart || wildcard == NamePattern::kRevision) return wildcard;
  Require(placeholder.starts_with(kFormatPrefix) && placeholder.find('%') != std::string_view::npos,
          "the source has a placeholder other than {part}, {revision}, {date} or the like of {date:%Y%m%d}");
  const std::string format(placeholder.substr(kFormatPrefix.size()));
  for (size_t at = format.find('%'); at != std::string::npos; at = format.find('%', at + 2)) {
    Require(format.find_first_of("YymdjbBF", at) == at + 1,
            "the source's date format may use only %Y, %y, %m, %d, %j, %b, %B and %F");
  }
  return absl::FormatTime(format, absl::FromCivil(date, absl::UTCTimeZone()), absl::UTCTimeZone());
}

void ValidateSftp(const SourceSettings& settings, const HttpAuth& auth) {
  Require(!auth.user.empty(), "an sftp:// source needs a user");
  Require(!settings.key_file.empty() || !auth.password.empty(), "an sftp:// source needs a key_file or a password");
  Require(settings.key_passphrase.empty() || !settings.key_file.empty(), "key_passphrase needs a key_file");
  Require(settings.known_hosts.empty() != settings.host_key.empty(),
          "an sftp:// source needs either host_key (the server's fingerprint, SHA256:...) or a known_hosts file");
  if (!settings.host_key.empty()) PinnedFingerprint(settings.host_key);
  RequireOlderAlgorithms(settings.allow_algorithms);
}

}  // namespace

void SourceSettings::Validate() const {
  NamePattern::Of(*this, ReconDate());
  const Address address = Address::Of(*this, ReconDate());
  const std::string& scheme = address.parts.scheme;
  // A setting that is ignored would let someone believe that a connection is safer than it is.
  const auto refuse_if = [&](bool misplaced, std::string_view setting) {
    Require(!misplaced, fmt::format("{} cannot be used with a source that starts with {}://", setting, scheme));
  };
  refuse_if(scheme == "file" && !(auth.user.empty() && auth.password.empty()), "a user or password");
  refuse_if(!scheme.starts_with("http") && !(auth.bearer_token.empty() && auth.headers.empty()),
            "a bearer token or header");
  refuse_if(!scheme.ends_with('s') && scheme != "s3" && !ca_file.empty(), "ca_file");
  if (scheme == "s3") {
    refuse_if(!address.auth.user.empty() || !address.auth.password.empty(), "a user or password");
    Require(s3 != nullptr, "an s3:// source needs a fetch table with keys or a role");
    Require(url.find_first_of("?#") == std::string::npos, "in an s3:// source, write ? as %3F and # as %23");
  }
  if (scheme == "sftp") {
    ValidateSftp(*this, address.auth);
  } else {
    refuse_if(!key_file.empty() || !key_passphrase.empty(), "key_file or key_passphrase");
    refuse_if(!known_hosts.empty() || !host_key.empty(), "known_hosts or host_key");
    refuse_if(!allow_algorithms.empty(), "allow_algorithms");
  }
  ValidateAuth(address.auth);
  Require(address.auth.password.empty() || !address.auth.user.empty(), "the source has a password but no user");
  Require(max_size > 0, "the source's max_size must be above zero");
  Require(connect_timeout > Duration::zero() && stall_timeout > Duration::zero(),
          "the source's timeouts must be above zero");
}

std::string SourceSettings::UrlFor(ReconDate date) const {
  std::string filled;
  std::string_view rest = url;
  for (size_t open = rest.find_first_of("{}"); open != std::string_view::npos; open = rest.find_first_of("{}")) {
    const size_t close = rest.find('}', open);
    Require(rest[open] == '{' && close != std::string_view::npos, "the source has a brace without its partner");
    filled += rest.substr(0, open);
    filled += FillPlaceholder(rest.substr(open + 1, close - open - 1), date);
    rest.remove_prefix(close + 1);
  }
  return filled += rest;
}

SourceSettings SourceSettings::ForBatch(int64_t number) const {
  SourceSettings batch = *this;
  absl::StrReplaceAll({{"{batch}", std::to_string(number)}}, &batch.url);
  return batch;
}

SourceSettings SourceSettings::In(std::string_view name) const {
  SourceSettings file = *this;
  file.url += "/" + UrlEscape(name);
  return file;
}

}  // namespace reckon
