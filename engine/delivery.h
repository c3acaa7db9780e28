#pragma once

#include <functional>
#include <optional>
#include <string>

#include "domain/completeness.h"
#include "domain/record_versions.h"
#include "domain/source_file.h"

namespace reckon::engine {

// A file of the merchant's records that is complete for some days.
struct Export {
  // The file feed that brings it, or the further export that it is. Empty for a person's import of `flows`.
  std::string feed;
  CoveredDays covers;
};

// Where some of the merchant's records come from. A live feed's `file` has no sha256.
struct Delivery {
  SourceFile file;
  std::optional<Export> as_export;
  // A person's word that the file is right, even where it empties a day or contradicts other files.
  bool replace = false;
  // One of the channel's further exports, whose ids are its own. Empty for any other delivery.
  std::string export_name;
  // Rows of the file that its mapping's filter has left out.
  int64_t filtered = 0;
  // A live feed's batch that is listed even if it holds nothing new, as a file is.
  bool is_always_listed = false;
  // The person who imports it.
  std::string actor;
  // Hears of each record that contradicts another, and is left out. It may throw, to refuse the whole delivery.
  std::function<void(const RecordView& record, const std::string& cause)> on_conflict;

  RecordSource source() const {
    return as_export             ? RecordSource::kExport
           : file.sha256.empty() ? RecordSource::kLiveFeed
                                 : RecordSource::kPartialFile;
  }
};

struct ImportResult {
  // Of a file, under which its notes are kept.
  std::optional<uint32_t> import_id;
  // It repeats that import, which is still in force, so its records were not looked at.
  bool repeated = false;
  int64_t read = 0;
  int64_t added = 0;
  // New current versions of known records, a feed's deletions included.
  int64_t updated = 0;
  // Older versions, kept for the record.
  int64_t outdated = 0;
  // Left out, because they would change a day that pruning has sealed.
  int64_t sealed = 0;
  // Records that earlier files had for its days, and that an export lacks: gone, or still held by another source.
  int64_t withdrawn = 0;
  int64_t kept = 0;
  int64_t notes = 0;
  // Rows of the file that its mapping's filter leaves out. They are not among those `read`.
  int64_t filtered = 0;
  int64_t position = 0;
};

inline constexpr ReconDate kFirstRecordDay(2000, 1, 1);
inline constexpr ReconDate kLastRecordDay(2099, 12, 31);

// The day that the record is stored under. Throws InputRefused for an absurd time.
ReconDate DayOfRecord(const RecordView& record, const MatchRules& rules);

}  // namespace reckon::engine
