#pragma once

#include "engine/judgements.h"
#include "store/channels.h"
#include "store/difference_writer.h"
#include "store/pool.h"

namespace reckon::store {

// Takes ids on a connection of its own, so that nobody waits for the caller's transaction.
class PooledIds final : public engine::IdSource {
 public:
  explicit PooledIds(Pool& pool) : pool_(pool) {}
  int64_t NewIds(Sequence sequence, int64_t count) override;

 private:
  Pool& pool_;
};

// Stores the steps, and keeps the journals in step with them. The transaction must hold the differences' locks.
void StoreJudgements(Connection& db, const Channel& channel, const engine::Judgements& judgements);
// The same for one slice of many in a transaction.
void StoreJudgements(Connection& db, const Channel& channel, const engine::Judgements& judgements,
                     DifferenceWriter& writer);

}  // namespace reckon::store
