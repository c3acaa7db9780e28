#pragma once

#include <vector>

#include "domain/difference.h"
#include "store/batches.h"
#include "store/pool.h"

namespace reckon::store {

// The first level's totals, as the second level has changed them.
Totals ReadOutcomes(Connection& db, const Channel& channel, uint32_t batch_id, ReconDate date);
inline Totals ReadOutcomes(Connection& db, const Channel& channel, const Batch& batch) {
  return ReadOutcomes(db, channel, batch.id, batch.date);
}

// Whether the statement rows that a draft's shards found stored are the ones that the parser read.
bool StoredRowsAreAsParsed(Connection& db, uint32_t batch_id);
// Counts the day's stored rows again, and holds them against what the parser read and against the outcomes.
void VerifyDay(Pool& pool, const Channel& channel, uint32_t batch_id);
void VerifyDay(Pool& pool, const Channel& channel, const Batch& batch, const Totals& outcomes);

struct DifferenceTotal {
  ReconDate date;
  DiffType type = DiffType::kChannelOnly;
  DiffStatus status = DiffStatus::kInit;
  Currency currency;
  // The amount is the money at risk.
  Tally tally;
};

std::vector<DifferenceTotal> ReadDifferenceTotals(Connection& db, const Channel& channel, ReconDate from, ReconDate to);

struct Suspension {
  RecordFigures record;
  std::string merchant_ref;
  std::string channel_ref;
};

void ForEachSuspension(Connection& db, const Channel& channel, ReconDate from, ReconDate to,
                       const std::function<void(const Suspension&)>& visit);

}  // namespace reckon::store
