#include "store/buckets.h"

#include <algorithm>
#include <numeric>

#include "adapters/files/digest.h"
#include "adapters/mysql/bulk_load.h"
#include "adapters/mysql/connection.h"
#include "domain/fees.h"
#include "store/lone_lists.h"
#include "store/order_prints.h"
#include "store/sql/delete_by_key.h"
#include "store/sql/deletion.h"

namespace reckon::store {

uint64_t HashOfFeeRules(const Channel& channel, ReconDate date) {
  const std::string hex = HexDigest(DigestKind::kSha256, DescribeFeeRules(channel.rules, date));
  return std::stoull(hex.substr(0, 16), nullptr, 16);
}

void StoreBuckets(Connection& db, const Channel& channel, const engine::Statement& statement,
                  std::span<const engine::MatchedBucket> buckets) {
  const uint32_t batch_id = statement.batch_id;
  const uint64_t fee_rules = HashOfFeeRules(channel, statement.date);
  DeleteBuckets(db, batch_id, buckets.front().bucket, buckets.back().bucket + 1);
  mysql::RowInserter positions(db, "INSERT INTO recon_bucket");
  mysql::RowInserter totals(db, "INSERT INTO recon_bucket_total");
  mysql::RowInserter keys(db, "INSERT INTO recon_matched_keys");
  mysql::BulkInserter left_over(db, "recon_left_over", "batch_id, ref_hash, other_hash");
  for (const engine::MatchedBucket& matched : buckets) {
    positions.Add(batch_id, matched.bucket, matched.position, false, fee_rules, matched.rows_digest);
    for (const auto& [key, tally] : matched.totals) {
      totals.Add(batch_id, matched.bucket, key.side, key.currency, key.outcome, tally.count, tally.amount_minor);
    }
    for (const auto& [hash, other_hash] : StoreLoneRecords(db, batch_id, matched))
      left_over.Add(batch_id, hash, other_hash);
    if (matched.matched_keys.empty()) continue;
    const PackedPrints packed = matched.matched_keys.Pack();
    keys.Add(batch_id, matched.bucket, packed.prints, packed.hashes);
  }
  positions.Flush();
  totals.Flush();
  keys.Flush();
  left_over.Flush();
  StoreOrderPrints(db, batch_id, buckets);
}

void DeleteBuckets(Connection& db, uint32_t batch_id, int first, int end) {
  // By a list, since a range would wait for the row after it, which the next shard may be storing.
  std::vector<int> buckets(end - first);
  std::iota(buckets.begin(), buckets.end(), first);
  if (db.Execute({"? WHERE batch_id = ? AND bucket IN (?)", DeleteByKeyFrom("recon_bucket"), batch_id, buckets}) == 0)
    return;
  const mysql::Sql range("WHERE batch_id = ? AND bucket BETWEEN ? AND ?", batch_id, first, end - 1);
  db.Execute({"? ?", DeleteByKeyFrom("recon_bucket_total"), range});
  db.Execute({"? ?", DeleteByKeyFrom("recon_matched_keys"), range});
  db.Execute({"? ?", DeleteByKeyFrom("recon_lone_list"), range});
  DeleteOrderPrints(db, batch_id, first, end - 1);
  db.Execute({"? WHERE batch_id = ? AND ref_hash BETWEEN ? AND ?", DeleteByKeyFrom("recon_left_over"), batch_id,
              FirstHashOf(first), LastHashOf(end - 1)});
}

void ForgetPrunedPrints(Connection& db, const std::function<void()>& keep_going) {
  for (const auto id : db.Column<uint32_t>("SELECT b.id FROM recon_seal s JOIN recon_batch b"
                                           " ON b.recon_date BETWEEN s.month AND LAST_DAY(s.month)")) {
    for (const auto* table : {"recon_matched_keys", "recon_order_prints", "recon_changed_key", "recon_lone_list"})
      DeleteInTurns(db, table, {"batch_id = ?", id}, keep_going);
  }
}

}  // namespace reckon::store
