#include "adapters/transfer/host_key.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>

#include "adapters/files/digest.h"
#include "domain/errors.h"

namespace reckon {
namespace {

constexpr std::string_view kPrefix = "SHA256:";
constexpr size_t kSha256Bytes = 32;

std::string Fingerprint(const std::string& sha256) {
  const std::string base64 = absl::Base64Escape(sha256);
  return std::string(kPrefix) + base64.substr(0, base64.find('='));
}

}  // namespace

std::string KeyFingerprint(const std::string& base64_key) {
  std::string key;
  if (!absl::Base64Unescape(base64_key, &key)) throw UsageError("host_key holds a key that is not Base64");
  return Fingerprint(absl::HexStringToBytes(HexDigest(DigestKind::kSha256, key)));
}

std::string PinnedFingerprint(const std::string& setting) {
  for (const absl::string_view piece : absl::StrSplit(setting, absl::ByAnyChar(" \t\r\n"))) {
    const std::string word(piece);
    // Every SSH key starts with the length of its type's name, as four bytes.
    if (word.starts_with("AAAA")) return KeyFingerprint(word);
    std::string sha256;
    if (word.starts_with(kPrefix) && absl::Base64Unescape(word.substr(kPrefix.size()), &sha256) &&
        sha256.size() == kSha256Bytes) {
      return Fingerprint(sha256);
    }
  }
  throw UsageError("host_key must be a fingerprint (SHA256:...) or a public key (ssh-ed25519 AAAA...)");
}

}  // namespace reckon
