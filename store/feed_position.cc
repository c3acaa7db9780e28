#include "store/feed_position.h"

#include "adapters/mysql/connection.h"
#include "domain/errors.h"

namespace reckon::store {

void LockFeed(Connection& db, int channel_id) {
  if (!db.Scalar<int64_t>({"SELECT position FROM recon_feed WHERE channel_id = ? FOR UPDATE", channel_id}))
    throw UsageError("the channel was removed or renamed meanwhile; restart this process");
}

std::optional<int64_t> LastChangeThrough(Connection& db, const Channel& channel, ReconDate last_day) {
  return db.Scalar<int64_t>(
      {"SELECT MAX(position) FROM recon_feed_change WHERE channel_id = ? AND recon_date <= ?", channel.id, last_day});
}

bool HasUnjudgedRecords(Connection& db, const Channel& channel) {
  return db.Exists(
      {"SELECT 1 FROM recon_channel c JOIN recon_feed f ON f.channel_id = c.id"
       " WHERE c.id = ? AND c.judged_position < f.position AND EXISTS(SELECT 1"
       " FROM recon_batch b WHERE b.channel_id = c.id AND b.counts = 1)",
       channel.id});
}

std::vector<ReconDate> DaysWithRecords(Connection& db, const Channel& channel) {
  return db.Column<ReconDate>(
      {"SELECT DISTINCT recon_date FROM recon_feed_change WHERE channel_id = ? ORDER BY 1", channel.id});
}

}  // namespace reckon::store
