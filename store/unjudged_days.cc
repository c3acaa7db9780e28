#include "store/unjudged_days.h"

#include "adapters/mysql/connection.h"
#include "store/feed.h"
#include "store/imports.h"

namespace reckon::store {
namespace {

// A position has no time of its own. But each batch that changes a record takes one, so the last `count` positions are
// new if that many such batches are.
bool CameJustNow(Connection& db, const Channel& channel, int64_t count) {
  int64_t new_batches = 0;
  for (const std::string& feed : channel.feed_sources) {
    new_batches += *db.Scalar<int64_t>(
        {"SELECT COUNT(*) FROM (SELECT imported_at FROM recon_import WHERE channel_id = ? AND kind = ? AND source = ?"
         " AND added + changed + withdrawn > 0 ORDER BY id DESC LIMIT ?) latest"
         " WHERE imported_at > NOW(3) - INTERVAL 1 MINUTE",
         channel.id, ImportKind::kFeed, feed, count});
  }
  return new_batches >= count;
}

}  // namespace

std::set<ReconDate> DaysWithUnjudgedRecords(Connection& db, const Channel& channel, ReconDate from, ReconDate to) {
  const int64_t judged = JudgedPosition(db, channel);
  const int64_t position = *db.Scalar<int64_t>({"SELECT position FROM recon_feed WHERE channel_id = ?", channel.id});
  if (judged >= position) return {};
  std::set<ReconDate> days;
  for (const ReconDate date :
       db.Column<ReconDate>({"SELECT recon_date FROM recon_feed_change FORCE INDEX (by_position) WHERE channel_id = ?"
                             " AND recon_date BETWEEN ? AND ? GROUP BY channel_id, recon_date HAVING MAX(position) > ?",
                             channel.id, from, to, judged})) {
    if (!CurrentBatch(db, channel, date)) continue;
    const auto oldest = db.Scalar<int64_t>(
        {"SELECT MIN(position) FROM recon_feed_change WHERE channel_id = ? AND recon_date = ? AND position > ?",
         channel.id, date, judged});
    // A rebuild stores its changes one position ahead, where nobody reads them yet.
    if (oldest && *oldest <= position && !CameJustNow(db, channel, position - *oldest + 1)) days.insert(date);
  }
  return days;
}

}  // namespace reckon::store
