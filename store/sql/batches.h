#pragma once

#include "adapters/mysql/connection.h"
#include "store/batches.h"

namespace reckon::store {

// In order of date and revision.
std::vector<Batch> FindBatches(Connection& db, const mysql::Sql& condition);
// A condition on the state of a batch.
inline mysql::Sql IsPartOfItsDay(const mysql::Sql& state) {
  return {"? NOT IN (?, ?)", state, BatchState::kWithdrawn, BatchState::kRebuilding};
}
// With its batch number.
std::pair<int, std::string> NextRevision(Connection& db, const Channel& channel, ReconDate date);
Batch AddDraft(Connection& db, const Channel& channel, ReconDate date, int shard_count, BatchState state);
// The one that was current loses its first level.
void SetCurrentRevision(Connection& db, const Channel& channel, ReconDate date, std::optional<uint32_t> batch_id);
void UpdateBatch(Connection& db, uint32_t id, const mysql::Sql& assignments);

std::vector<SourceFile> FindSourceFiles(Connection& db, const mysql::Sql& condition);

}  // namespace reckon::store
