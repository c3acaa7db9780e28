#include "store/records/staged_rows.h"

#include "adapters/files/digest.h"
#include "adapters/mysql/connection.h"
#include "store/feed_position.h"
#include "store/sql/delete_by_key.h"

namespace reckon::store {
namespace {

using mysql::Sql;

// Parts lie side by side in their table, so a third connection mostly contends with the others for its pages.
constexpr size_t kConnections = 2;

Sql LastFlowNo(int channel_id) { return {"(SELECT last_flow_no FROM recon_feed WHERE channel_id = ?)", channel_id}; }

Sql HasToken(int channel_id, std::string_view token) { return {"channel_id = ? AND token = ?", channel_id, token}; }

[[noreturn]] void ThrowFeedLost() { throw mysql::Error(0, "MySQL: the import has lost its hold on the channel"); }

bool HasStagedRows(Connection& db, int channel_id) {
  return db.Exists(
      {"SELECT 1 FROM recon_staging WHERE channel_id = ? UNION ALL SELECT 1 FROM recon_staged_part WHERE channel_id = "
       "?",
       channel_id, channel_id});
}

// It waits for the parts that are being stored, since each holds its token's row.
void RevokeTokens(Connection& db, int channel_id) {
  db.Execute({"? WHERE channel_id = ?", DeleteByKeyFrom("recon_staging"), channel_id});
}

void ForgetParts(Connection& db, int channel_id, const Sql& condition = "TRUE") {
  db.Execute({"? WHERE channel_id = ? AND ?", DeleteByKeyFrom("recon_staged_part"), channel_id, condition});
}

// Under LockFeed. Returns false if there is none.
bool DiscardOnePart(Connection& db, int channel_id) {
  std::optional<int> part_no;
  RowRange range;
  db.Query({"SELECT part_no, recon_date, first_hash, last_hash, first_id, last_id FROM recon_staged_part"
            " WHERE channel_id = ? ORDER BY part_no LIMIT 1",
            channel_id},
           [&](mysql::Row& row) {
             row.Read(part_no, range.date, range.first_hash, range.last_hash, range.first_id, range.last_id);
           });
  if (!part_no) return false;
  const Sql rows = range.date
                       ? Sql("? WHERE recon_date = ? AND ref_hash BETWEEN ? AND ?",
                             DeleteByKeyFrom("payment_flow_recon"), range.date, range.first_hash, range.last_hash)
                       : Sql("? WHERE payment_id BETWEEN ? AND ?", DeleteByKeyFrom("payment_flow_version"),
                             range.first_id, range.last_id);
  db.Execute({"? AND channel_id = ? AND NOT ?", rows, channel_id, IsPublished(channel_id)});
  ForgetParts(db, channel_id, {"part_no = ?", part_no});
  return true;
}

}  // namespace

// "+ 0" keeps the optimiser from adding the flow number to the ranges that it measures.
Sql IsPublished(int channel_id) { return {"(flow_no + 0 <= ?)", LastFlowNo(channel_id)}; }

void StagedRows::Begin() {
  token_ = RandomHex();
  pool_.Get()->Execute({"INSERT INTO recon_staging VALUES (?, ?)", channel_id_, token_});
  // If the feed is still ours now, on the same server, then whoever takes it next will find the token.
  if (!db_.Exists({"SELECT 1 FROM recon_staging WHERE ?", HasToken(channel_id_, token_)}) || db_.ServerIsReadOnly())
    ThrowFeedLost();
}

void StagedRows::Add(Load load, std::string rows, RowRange range) {
  if (token_.empty()) Begin();
  WaitUntilAtMost(kConnections - 1);
  loading_.push_back(
      std::async(std::launch::async, &StagedRows::StorePart, this, ++parts_, load, std::move(rows), std::move(range)));
}

void StagedRows::StorePart(int part_no, Load load, std::string_view rows, const RowRange& range) const {
  const auto db = pool_.Get();
  db->Transact([&] {
    if (!db->Scalar<int>({"SELECT 1 FROM recon_staging WHERE ? LOCK IN SHARE MODE", HasToken(channel_id_, token_)}))
      ThrowFeedLost();
    db->Execute({"INSERT INTO recon_staged_part VALUES (?, ?, ?, ?, ?, ?, ?)", channel_id_, part_no, range.date,
                 range.first_hash, range.last_hash, range.first_id, range.last_id});
    load(*db, rows);
  });
}

void StagedRows::WaitUntilAtMost(size_t loading) {
  for (; loading_.size() > loading; loading_.pop_front()) {
    loading_.front().get();
    // The server drops a connection that stays idle.
    db_.Now();
  }
}

void StagedRows::Finish() {
  if (token_.empty()) return;
  WaitUntilAtMost(0);
  if (db_.Execute({"? WHERE ?", DeleteByKeyFrom("recon_staging"), HasToken(channel_id_, token_)}) != 1) ThrowFeedLost();
  ForgetParts(db_, channel_id_);
}

bool DiscardStagedRows(Connection& db, int channel_id) {
  if (!HasStagedRows(db, channel_id)) return false;
  for (bool found = true; found;) {
    db.Transact([&] {
      // An import holds this lock until it ends, so all that is staged now is of one that has failed.
      LockFeed(db, channel_id);
      RevokeTokens(db, channel_id);
      found = DiscardOnePart(db, channel_id);
    });
  }
  return true;
}

}  // namespace reckon::store
