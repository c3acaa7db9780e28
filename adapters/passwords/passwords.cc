#include "adapters/passwords/passwords.h"

#include <sodium.h>

#include <array>
#include <mutex>
#include <stdexcept>

namespace reckon {
namespace {

// One hash at a time, since each takes 64 MB and a core.
std::unique_lock<std::mutex> TakeTurn() {
  static std::mutex turn;
  if (sodium_init() < 0) throw std::runtime_error("libsodium cannot start");
  return std::unique_lock(turn);
}

}  // namespace

std::string HashPassword(std::string_view password) {
  const auto turn = TakeTurn();
  std::array<char, crypto_pwhash_STRBYTES> hash{};
  if (crypto_pwhash_str_alg(hash.data(), password.data(), password.size(), crypto_pwhash_OPSLIMIT_INTERACTIVE,
                            crypto_pwhash_MEMLIMIT_INTERACTIVE, crypto_pwhash_ALG_ARGON2ID13) != 0) {
    throw std::runtime_error("there is not enough memory to hash a password");
  }
  return hash.data();
}

bool PasswordMatches(const std::string& hash, std::string_view password) {
  if (hash.empty()) {
    HashPassword(password);
    return false;
  }
  const auto turn = TakeTurn();
  return crypto_pwhash_str_verify(hash.c_str(), password.data(), password.size()) == 0;
}

bool SameSecret(std::string_view a, std::string_view b) {
  return a.size() == b.size() && sodium_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace reckon
