#include "store/channels.h"

#include <fmt/core.h>

#include "adapters/mysql/connection.h"
#include "domain/errors.h"
#include "store/feed_position.h"
#include "store/stored_channels.h"

namespace reckon::store {
namespace {

// A channel that has stored nothing needs no rebuild.
void AdoptLayoutIfEmpty(Connection& db, const Channel& channel, const std::string& wanted) {
  const auto has_rows = [&] {
    return db.Exists({"SELECT 1 FROM recon_feed WHERE channel_id = ? AND position > 0", channel.id}) ||
           db.Exists({"SELECT 1 FROM recon_batch WHERE channel_id = ? AND control_totals <> ''", channel.id});
  };
  // First without the lock, which a long import may hold: other channels must not wait for this answer.
  if (has_rows()) return;
  db.Transact([&] {
    LockFeed(db, channel.id);
    if (!has_rows()) db.Execute({"UPDATE recon_channel SET layout = ? WHERE id = ?", wanted, channel.id});
  });
}

}  // namespace

Channel Register(Connection& db, Channel channel) {
  const std::string wanted = LayoutOf(channel.rules);
  std::string stored;
  const auto find = [&] {
    db.Query({"SELECT id, layout FROM recon_channel WHERE name = ?", channel.name},
             [&](mysql::Row& row) { row.Read(channel.id, stored); });
  };
  find();
  if (stored.empty()) {
    db.Transact([&] {
      db.Execute({"INSERT IGNORE INTO recon_channel (name, layout) VALUES (?, ?)", channel.name, wanted});
      find();
      db.Execute({"INSERT IGNORE INTO recon_feed (channel_id) VALUES (?)", channel.id});
    });
  }
  if (stored != wanted) AdoptLayoutIfEmpty(db, channel, wanted);
  return channel;
}

int64_t AllocateIds(Connection& db, std::string_view sequence, int64_t count) {
  if (count == 0) return 0;
  int64_t last = 0;
  db.Transact([&] {
    db.Execute({"INSERT INTO recon_sequence VALUES (?, ?) ON DUPLICATE KEY UPDATE last_id = last_id + ?", sequence,
                count, count});
    last = *db.Scalar<int64_t>({"SELECT last_id FROM recon_sequence WHERE name = ?", sequence});
  });
  return last - count + 1;
}

void Audit(Connection& db, std::optional<int> channel_id, std::string_view actor, std::string_view action,
           std::string_view reason) {
  db.Execute({"INSERT INTO recon_audit (channel_id, actor, action, reason) VALUES (?, ?, ?, ?)", channel_id, actor,
              action, reason});
}

}  // namespace reckon::store
