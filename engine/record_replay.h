#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/version_store.h"

// An undo or a rebuild takes each record through its imports again, and stores what comes out differently.
namespace reckon::engine {

struct Replay {
  // What imports before this one stored stays as it is. It is itself left out. Zero for a rebuild.
  uint32_t undone_import = 0;
  // The later imports whose records were read again. Of any other, the versions that it stored are its word.
  std::map<uint32_t, Delivery> read_again;
  SealedDays sealed;
};

// What an import that was read again says of one record.
struct ReplayedWord {
  RecordView record;
  uint32_t import_id = 0;
  bool deleted = false;
};

struct ReplayCounts {
  // Current records that are new, have other content or another place, or are gone.
  int64_t added = 0;
  int64_t changed = 0;
  int64_t withdrawn = 0;
  // Records whose stored versions differ in any way.
  int64_t rewritten = 0;
  // Left as they are, because a version lies on a sealed day.
  int64_t sealed = 0;
  // Versions from a live feed that contradict others, and are left out.
  int64_t contradictory = 0;
};

struct ReplayOutput {
  // Unset, the store is only read.
  bool write = true;
  // For VersionTable::Finish. It starts from the position to be reached, and the last flow_no in use.
  FeedChange change;
  ReplayCounts counts;
};

// Replays some thousand records. `words` are in order of payment_id, then of import, and then as they came.
// Throws InputRefused if a file contradicts itself or a live feed, or if an undo would change a sealed day.
void ReplayRecords(VersionTable& store, const MatchRules& rules, const Replay& replay,
                   std::span<const std::string_view> sorted_ids, std::span<const ReplayedWord> words,
                   ReplayOutput& output);

}  // namespace reckon::engine
