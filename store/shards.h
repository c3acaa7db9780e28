#pragma once

#include "store/batches.h"

// Into how many shards the first level of a batch is split.
namespace reckon::store {

// The statement's rows, and about as many as there are records of the merchant at this position.
int64_t EstimateRecordsToMatch(Connection& db, const Channel& channel, const Batch& batch, int64_t position);

// Before any shard has run, or when all are due again. If the count changes, the tasks of earlier shards are removed.
void SetShardCount(Connection& db, const Batch& batch, int shard_count);

}  // namespace reckon::store
