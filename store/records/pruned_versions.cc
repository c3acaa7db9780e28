#include "store/records/pruned_versions.h"

#include "adapters/mysql/connection.h"
#include "store/feed_position.h"
#include "store/records/staged_rows.h"

namespace reckon::store {
namespace {

using mysql::Sql;

void ForgetVersions(Connection& db, int channel_id, const std::function<void()>& keep_going) {
  constexpr int kRowsPerTurn = 20'000;
  DiscardStagedRows(db, channel_id);
  const Sql table("payment_flow_version WHERE channel_id = ?", channel_id);
  for (std::optional<std::string> from = ""; from;) {
    keep_going();
    const auto until =
        db.Scalar<std::string>({"SELECT payment_id FROM ? AND payment_id > ? ORDER BY payment_id LIMIT 1 OFFSET ?",
                                table, from, kRowsPerTurn});
    db.Transact([&] {
      LockFeed(db, channel_id);
      const auto ids =
          db.Column<std::string>({"SELECT payment_id FROM ? AND payment_id >= ? AND ? GROUP BY payment_id"
                                  " HAVING MIN(LAST_DAY(recon_date) IN (SELECT LAST_DAY(month) FROM recon_seal))",
                                  table, from, until ? Sql("payment_id < ?", until) : Sql("TRUE")});
      InSlices(ids, [&](auto slice) { db.Execute({"DELETE FROM ? AND payment_id IN (?)", table, slice}); });
    });
    from = until;
  }
}

}  // namespace

void ForgetPrunedVersions(Connection& db, const std::function<void()>& keep_going) {
  for (const int channel_id : db.Column<int>("SELECT channel_id FROM recon_feed"))
    ForgetVersions(db, channel_id, keep_going);
}

}  // namespace reckon::store
