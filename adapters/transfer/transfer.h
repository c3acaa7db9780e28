#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "adapters/files/digest.h"
#include "adapters/files/file_store.h"
#include "adapters/transfer/source_settings.h"
#include "domain/calendar.h"

// The calls throw PermanentFailure for what only a person can mend (credentials, host key, certificate), and other
// exceptions for what is worth retrying. No message or result holds a secret.
namespace reckon {

enum class Readiness { kReady, kNotThereYet, kStillBeingWritten };

struct ProbeResult {
  Readiness readiness = Readiness::kNotThereYet;
  // The file itself is there, though its checksum may not be.
  bool found = false;
  // Some servers do not tell.
  std::optional<int64_t> size;
  std::string location;
  // Unless ready: a sentence, with the location, that says what is being waited for.
  std::string reason;
};

// May take the quiet period. With wildcards, it speaks of all files that match.
ProbeResult Probe(const SourceSettings& settings, ReconDate date);

struct DownloadedFile {
  std::string sha256;
  int64_t size = 0;
  std::string file_name;
  std::string location;
  // The strongest checksum that the source published. All that it published have matched.
  std::optional<DigestKind> verified_checksum;
};

// The file vanished or changed, or its required checksum is missing. Not a failure: go back to probing.
class SourceNotReady : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Called on the caller's thread, after each piece and about once a second while waiting. Throw from it to stop; what
// has come so far is kept for the next attempt.
using DownloadProgress = std::function<void(int64_t bytes_done, std::optional<int64_t> bytes_total)>;

// For a source without wildcards, after Probe said ready. A wrong checksum or size is InputRefused, and stores nothing.
DownloadedFile Download(const SourceSettings& settings, ReconDate date, FileStore& store,
                        const DownloadProgress& progress = {});

// The names in the sftp:// folder that the URL names. `on_wait` is called about once a second, and may throw.
std::vector<std::string> ListFolder(const SourceSettings& settings, const std::function<void()>& on_wait);

}  // namespace reckon
