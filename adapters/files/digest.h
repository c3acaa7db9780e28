#pragma once

#include <openssl/types.h>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace reckon {

enum class DigestKind { kMd5, kSha1, kSha256 };

// "MD5", "SHA-1" or "SHA-256".
std::string_view DigestName(DigestKind kind);

// A digest of bytes that come in pieces. All hex in this file is lower case.
class Digest {
 public:
  explicit Digest(DigestKind kind);

  void Update(std::string_view bytes);
  // Call once, after the last Update.
  std::string FinishHex();

 private:
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_;
};

std::string HexDigest(DigestKind kind, std::string_view bytes);

// Raw bytes, for protocols that want them in Base64.

std::string HexHmac(DigestKind kind, std::string_view key, std::string_view message);

// Unguessable; two characters for each byte.
std::string RandomHex(size_t bytes = 16);

}  // namespace reckon
