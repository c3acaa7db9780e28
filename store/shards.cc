#include "store/shards.h"

#include "store/books/facts.h"
#include "store/records/day_rows.h"
#include "store/sql/batches.h"
#include "store/tasks.h"

namespace reckon::store {

int64_t EstimateRecordsToMatch(Connection& db, const Channel& channel, const Batch& batch, int64_t position) {
  // Hashes spread evenly, so one bucket stands for all.
  const DayRows booked = DayRows::RecordsOf(batch.date, channel, position);
  int64_t records = kBucketCount * *db.Scalar<int64_t>({"SELECT COUNT(*) FROM ? AND ref_hash <= ?", booked.from_where(),
                                                        LastHashOf(0)});
  for (const auto& [currency, tally] : TotalsOfStatement(db, batch.id)) records += tally.count;
  return records;
}

void SetShardCount(Connection& db, const Batch& batch, int shard_count) {
  if (shard_count == batch.shard_count) return;
  UpdateBatch(db, batch.id, {"shard_count = ?", shard_count});
  db.Execute({"DELETE FROM recon_task WHERE batch_id = ? AND stage = ?", batch.id, Stage::kMatch});
}

}  // namespace reckon::store
