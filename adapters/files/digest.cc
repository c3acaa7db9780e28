#include "adapters/files/digest.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <stdexcept>

namespace reckon {
namespace {

const EVP_MD* Algorithm(DigestKind kind) {
  switch (kind) {
    case DigestKind::kMd5: return EVP_md5();
    case DigestKind::kSha1: return EVP_sha1();
    case DigestKind::kSha256: return EVP_sha256();
  }
  return nullptr;
}

void Check(bool succeeded, std::string_view what) {
  if (!succeeded) throw std::runtime_error(fmt::format("OpenSSL cannot compute {}", what));
}

unsigned char* Bytes(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

}  // namespace

std::string_view DigestName(DigestKind kind) {
  switch (kind) {
    case DigestKind::kMd5: return "MD5";
    case DigestKind::kSha1: return "SHA-1";
    case DigestKind::kSha256: return "SHA-256";
  }
  return {};
}

Digest::Digest(DigestKind kind) : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  Check(context_ && EVP_DigestInit_ex(context_.get(), Algorithm(kind), nullptr) == 1, DigestName(kind));
}

void Digest::Update(std::string_view bytes) {
  Check(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1, "a digest");
}

std::string Digest::FinishHex() {
  std::string digest(EVP_MAX_MD_SIZE, '\0');
  unsigned size = 0;
  Check(EVP_DigestFinal_ex(context_.get(), Bytes(digest), &size) == 1, "a digest");
  digest.resize(size);
  return absl::BytesToHexString(digest);
}

std::string HexDigest(DigestKind kind, std::string_view bytes) {
  Digest digest(kind);
  digest.Update(bytes);
  return digest.FinishHex();
}

std::string HexHmac(DigestKind kind, std::string_view key, std::string_view message) {
  std::string mac(EVP_MAX_MD_SIZE, '\0');
  unsigned size = 0;
  Check(HMAC(Algorithm(kind), key.empty() ? "" : key.data(), static_cast<int>(key.size()),
             reinterpret_cast<const unsigned char*>(message.data()), message.size(), Bytes(mac), &size) != nullptr,
        "an HMAC");
  mac.resize(size);
  return absl::BytesToHexString(mac);
}

std::string RandomHex(size_t bytes) {
  std::string random(bytes, '\0');
  Check(RAND_bytes(Bytes(random), static_cast<int>(bytes)) == 1, "random bytes");
  return absl::BytesToHexString(random);
}

}  // namespace reckon
