#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/files/digest.h"
#include "adapters/transfer/remote_file.h"

namespace reckon {

struct Checksum {
  DigestKind kind;
  std::string hex;

  bool operator==(const Checksum&) const = default;
};

// The digest in a checksum file, in lower case: bare, or as md5sum, BSD md5 or OpenSSL print it. Among several, the one
// for `file_name`.
std::optional<std::string> ParseChecksumFile(std::string_view content, DigestKind kind, const std::string& file_name);

// What the source publishes beside the file, strongest first. Throws SourceNotReady if a checksum file is still empty,
// or is required and missing, and InputRefused if one makes no sense.
std::vector<Checksum> ReadChecksums(RemoteFile& remote, const RemoteContext& context, const FileState& state);

}  // namespace reckon
