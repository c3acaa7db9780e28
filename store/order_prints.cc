#include "store/order_prints.h"

#include "adapters/mysql/connection.h"
#include "store/sql/delete_by_key.h"

namespace reckon::store {
namespace {

using mysql::Row;
using mysql::Sql;

void NoteChange(Connection& db, uint32_t batch_id, int first, int last) {
  db.Execute(
      {"INSERT INTO recon_order_change (batch_id, first_bucket, last_bucket) VALUES (?, ?, ?)", batch_id, first, last});
}

}  // namespace

void StoreOrderPrints(Connection& db, uint32_t batch_id, std::span<const engine::MatchedBucket> buckets) {
  mysql::RowInserter rows(db, "INSERT INTO recon_order_prints");
  bool any = false;
  for (const engine::MatchedBucket& matched : buckets) {
    for (const auto& [list, prints] : {std::pair(PrintsOf::kOrders, &matched.order_prints.orders),
                                       std::pair(PrintsOf::kMentions, &matched.order_prints.mentions)}) {
      if (prints->empty()) continue;
      const PackedPrints packed = prints->Pack();
      rows.Add(batch_id, list, matched.bucket, packed.prints, packed.hashes);
      any = true;
    }
  }
  rows.Flush();
  if (any) NoteChange(db, batch_id, buckets.front().bucket, buckets.back().bucket);
}

void DeleteOrderPrints(Connection& db, uint32_t batch_id, int first, int last) {
  const int64_t deleted =
      db.Execute({"? WHERE batch_id = ? AND list IN (?) AND bucket BETWEEN ? AND ?",
                  DeleteByKeyFrom("recon_order_prints"), batch_id, NamesOf(PrintsOf{}), first, last});
  if (deleted > 0) NoteChange(db, batch_id, first, last);
}

PrintList ReadOrderPrints(Connection& db, uint32_t batch_id, PrintsOf list, std::span<const int> buckets) {
  PrintList all;
  db.Query({"SELECT prints, hashes FROM recon_order_prints FORCE INDEX (PRIMARY)"
            " WHERE batch_id = ? AND list = ? AND bucket IN (?)",
            batch_id, list, buckets},
           [&](Row& row) {
             PackedPrints packed;
             row.Read(packed.prints, packed.hashes);
             all.Add(packed);
           });
  return all;
}

PlacesByPrint FindOrderPrints(Connection& db, const OrderChannels& channels, PrintsOf list, const PrintSet& sought,
                              engine::DateRange dates, uint32_t except_batch, std::span<const int> except_buckets) {
  Sql wanted("b.counts = 1 AND b.recon_date BETWEEN ? AND ?", dates.first, dates.last);
  for (const auto& [id, channel] : channels) {
    if (channel.rules.within_days == 0) wanted.Add(" AND b.channel_id <> ?", id);
  }
  if (!except_buckets.empty()) wanted.Add(" AND NOT (b.id = ? AND p.bucket IN (?))", except_batch, except_buckets);

  // Nearly no bucket has any of them, so the hashes are read afterwards, and only of those that do.
  std::map<std::tuple<uint32_t, int, ReconDate>, std::vector<int>> buckets_with_any;
  db.Query({"SELECT STRAIGHT_JOIN p.prints, b.id, b.channel_id, b.recon_date, p.bucket FROM recon_batch b"
            " JOIN recon_order_prints p FORCE INDEX (PRIMARY) ON p.batch_id = b.id AND p.list = ? WHERE ?",
            list, wanted},
           [&](Row& row) {
             if (sought.Among(row.Next<std::string_view>()).empty()) return;
             std::tuple<uint32_t, int, ReconDate> batch;
             std::apply([&](auto&... fields) { row.Read(fields...); }, batch);
             buckets_with_any[batch].push_back(row.Next<int>());
           });
  PlacesByPrint places;
  for (const auto& [batch, buckets] : buckets_with_any) {
    const auto& [batch_id, channel_id, date] = batch;
    const PrintList found = ReadOrderPrints(db, batch_id, list, buckets);
    for (size_t at = 0; at < found.size(); ++at) {
      if (sought.Contains(found.PrintAt(at))) places[found.PrintAt(at)].push_back({channel_id, date, found.HashAt(at)});
    }
  }
  return places;
}

}  // namespace reckon::store
