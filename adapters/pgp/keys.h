#pragma once

#include <filesystem>
#include <string>

namespace reckon {

struct PgpKeys {
  // ASCII-armoured. Empty if the channel's files are not encrypted.
  std::string secret_key;
  std::string passphrase;
  // If set, a file counts only with a good signature by one of the public keys in this file.
  std::filesystem::path signed_by;
};

}  // namespace reckon
