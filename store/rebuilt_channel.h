#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "store/imports.h"
#include "store/rebuilds.h"
#include "store/settlement_run.h"

// What a rebuild stores beside the channel's results, and the commit that puts it in their place. In all of these,
// `channel` has the new settings.
namespace reckon::store {

// The import's latest revision that has counted.
Batch RevisionOf(Connection& db, const Channel& channel, const Import& import);
// In order of day and revision. One with an error stands for a statement that the new settings refuse.
std::vector<Batch> DraftsOfRebuild(Connection& db, const Channel& channel);
// With the same files, as if they had been downloaded.
Batch AddDraftOfRebuild(Connection& db, const Channel& channel, const Batch& earlier, std::string_view content_key);
void MarkRefused(Connection& db, const Batch& draft, std::string_view cause);
// Those drafts that will be their day's current revision.
std::vector<Batch> DraftsToMatch(Connection& db, const Channel& channel);
// The feed position that the rebuild's records are stored at.
int64_t PositionAfterRebuild(Connection& db, const Channel& channel);

struct RebuildCommit {
  Rebuild rebuild;
  // The sources whose coverage is of whole days, and so moves with the zone.
  std::vector<std::string> sources_of_days;
  // By the settings that they are now read with.
  std::map<std::string, std::vector<uint32_t>> imports_read_again;
  std::optional<Settling> settling;
  std::filesystem::path scratch;
  std::function<void()> keep_going;
};

struct RebuildEffects {
  int64_t new_revisions = 0;
  int64_t undone_statements = 0;
  engine::CorrectionEffects differences;

  // For people.
  std::string Describe() const;
};

// Inside a transaction, and under the named lock of `settling`.
RebuildEffects CommitRebuild(Connection& db, Pool& pool, const Channel& channel, const RebuildCommit& commit);

}  // namespace reckon::store
