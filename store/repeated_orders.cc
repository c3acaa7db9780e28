#include "store/repeated_orders.h"

#include <fmt/core.h>

#include "adapters/mysql/connection.h"
#include "store/feed.h"
#include "store/pool.h"
#include "store/records/group_source.h"

namespace reckon::store {
namespace {

using mysql::Row;
using mysql::Sql;

// About 150 MB. A larger day is compared in several parts.
constexpr int64_t kMostPrintsAtOnce = 5'000'000;

void MakeDue(Connection& db, const Sql& table_and_condition) {
  db.Execute({"INSERT INTO recon_order_due (order_print) SELECT DISTINCT order_print FROM ?", table_and_condition});
}

void NoteNewSettings(Connection& db, const OrderChannels& channels) {
  std::map<int, std::string> stored;
  db.Query("SELECT channel_id, settings FROM recon_order_settings", [&](Row& row) {
    const auto id = row.Next<int>();
    row.Read(stored[id]);
  });
  for (const auto& entry : channels) {
    const int id = entry.first;
    const OrderRules& rules = entry.second.rules;
    const std::string settings = fmt::format("{} {}d {}", rules.channel, rules.within_days, rules.tenant);
    if (stored[id] == settings) continue;
    db.Transact([&] {
      db.Execute({"REPLACE INTO recon_order_settings VALUES (?, ?)", id, settings});
      if (stored[id].empty()) return;
      db.Execute(
          {"INSERT INTO recon_order_change (batch_id, first_bucket, last_bucket)"
           " SELECT id, 0, ? FROM recon_batch WHERE channel_id = ? AND counts = 1",
           kBucketCount - 1, id});
    });
  }
}

struct ChangedBatch {
  uint32_t id = 0;
  int channel_id = 0;
  ReconDate date;
  std::vector<int64_t> change_ids;
  std::vector<int> buckets;
};

// A draft's changes wait until it counts.
std::map<uint32_t, ChangedBatch> ReadChanges(Connection& db) {
  std::map<uint32_t, ChangedBatch> batches;
  std::vector<int64_t> of_deleted_drafts;
  db.Query(
      "SELECT STRAIGHT_JOIN c.id, b.id, b.channel_id, b.recon_date, c.first_bucket, c.last_bucket"
      " FROM recon_order_change c LEFT JOIN recon_batch b ON b.id = c.batch_id"
      " WHERE b.id IS NULL OR b.counts IS NOT NULL",
      [&](Row& row) {
        const auto change_id = row.Next<int64_t>();
        const auto id = row.Next<std::optional<uint32_t>>();
        if (!id) return of_deleted_drafts.push_back(change_id);
        ChangedBatch& batch = batches.try_emplace(*id, ChangedBatch{*id}).first->second;
        batch.change_ids.push_back(change_id);
        int bucket = 0;
        int last = 0;
        row.Read(batch.channel_id, batch.date, bucket, last);
        while (bucket <= last) batch.buckets.push_back(bucket++);
      });
  InSlices(of_deleted_drafts, [&](auto ids) { db.Execute({"DELETE FROM recon_order_change WHERE id IN (?)", ids}); });
  for (auto& [id, batch] : batches) batch.buckets = Distinct(std::move(batch.buckets));
  return batches;
}

// Two orders have one print by chance some thirty times a day, if that has a million and a month lies behind it.
void DropChanceHits(Connection& db, const OrderChannels& channels, PlacesByPrint& hits) {
  std::map<std::pair<int, ReconDate>, std::vector<RefHash>> by_day;
  for (const auto& [print, places] : hits) {
    if (places.size() != 2) continue;
    for (const OrderPlace& place : places) by_day[{place.channel_id, place.date}].push_back(place.hash);
  }
  std::map<int, engine::ChannelView> views;
  std::map<Print, std::set<std::string>> orders;
  for (const auto& [day, hashes] : by_day) {
    const auto& [channel_id, date] = day;
    if (!channels.contains(channel_id)) continue;
    const Channel& channel = *channels.at(channel_id).channel;
    if (!views.contains(channel_id)) views[channel_id] = ReadChannelView(db, channel);
    const engine::ChannelView& view = views.at(channel_id);
    if (!view.statements.contains(date)) continue;
    RecordSet records;
    for (const auto& side :
         {engine::DaySide::RowsOf(view.statements.at(date)), engine::DaySide::RecordsOf(date, view.position)}) {
      OpenGroupSource(db, channel)->ReadUnder(side, hashes, records);
    }
    for (const RecordView& record : records.records()) {
      for (const auto name : {record.order_ref, record.merchant_ref}) {
        if (hits.contains(PrintOf(name))) orders[PrintOf(name)].emplace(name);
      }
    }
  }
  std::erase_if(hits, [&](const auto& hit) { return hit.second.size() == 2 && orders[hit.first].size() == 2; });
}

// The orders of these buckets that any other payment names too.
PlacesByPrint FindRepeats(Connection& db, const OrderChannels& channels, const ChangedBatch& batch,
                          std::span<const int> buckets) {
  const PrintList own = ReadOrderPrints(db, batch.id, PrintsOf::kOrders, buckets);
  if (own.empty()) return {};
  PrintSet prints(own.size());
  absl::flat_hash_set<Print> repeated;
  for (size_t at = 0; at < own.size(); ++at) {
    if (!prints.Add(own.PrintAt(at))) repeated.insert(own.PrintAt(at));
  }
  const auto reach = engine::DateRange::Around(batch.date, channels.at(batch.channel_id).rules.within_days);
  PlacesByPrint hits = FindOrderPrints(db, channels, PrintsOf::kOrders, prints, reach, batch.id, buckets);
  for (const auto& [print, places] : hits) repeated.insert(print);
  for (size_t at = 0; at < own.size(); ++at) {
    if (repeated.contains(own.PrintAt(at)))
      hits[own.PrintAt(at)].push_back({batch.channel_id, batch.date, own.HashAt(at)});
  }
  DropChanceHits(db, channels, hits);
  return hits;
}

void WatchRepeats(Connection& db, const OrderChannels& channels, const ChangedBatch& batch,
                  const std::function<void()>& keep_going) {
  const auto records =
      db.Scalar<int64_t>({"SELECT SUM(record_count) FROM recon_batch_total WHERE batch_id = ?", batch.id});
  const size_t step = std::max<size_t>(kBucketCount / (records.value_or(0) / kMostPrintsAtOnce + 1), 1);
  for (size_t at = 0; at < batch.buckets.size(); at += step) {
    keep_going();
    const auto some = std::span(batch.buckets).subspan(at, std::min(step, batch.buckets.size() - at));
    WatchOrders(db, FindRepeats(db, channels, batch, some), {});
  }
}

void MakeMentionedDue(Connection& db, const ChangedBatch& batch) {
  if (!db.Exists("SELECT 1 FROM recon_order_name")) return;
  // Every payment that is left over has mentions, so a bad day has far more of them than there are names.
  constexpr size_t kBucketsAtOnce = 16;
  constexpr size_t kMostLookUps = 10'000;
  std::optional<std::vector<Print>> names;
  for (size_t first = 0; first < batch.buckets.size(); first += kBucketsAtOnce) {
    const auto some = std::span(batch.buckets).subspan(first, std::min(kBucketsAtOnce, batch.buckets.size() - first));
    const PrintList mentions = ReadOrderPrints(db, batch.id, PrintsOf::kMentions, some);
    if (!names && mentions.size() > kMostLookUps)
      names = Distinct(db.Column<Print>("SELECT name_print FROM recon_order_name"));
    std::vector<Print> prints;
    for (size_t at = 0; at < mentions.size(); ++at) {
      if (!names || std::ranges::binary_search(*names, mentions.PrintAt(at))) prints.push_back(mentions.PrintAt(at));
    }
    InSlices(Distinct(std::move(prints)), [&](auto slice) {
      MakeDue(db, {"recon_order_name FORCE INDEX (PRIMARY) WHERE name_print IN (?)", slice});
    });
  }
}

}  // namespace

// Each step may be taken twice, so the changes are deleted last, and no transaction is needed.
void FindRepeatedOrders(Connection& db, const OrderChannels& channels, const std::function<void()>& keep_going) {
  NoteNewSettings(db, channels);
  for (const auto& [id, batch] : ReadChanges(db)) {
    const auto channel = channels.find(batch.channel_id);
    if (channel == channels.end()) continue;
    keep_going();
    if (channel->second.rules.within_days > 0) {
      WatchRepeats(db, channels, batch, keep_going);
      MakeMentionedDue(db, batch);
    }
    MakeDue(
        db,
        {"recon_order_place FORCE INDEX (by_place) WHERE channel_id = ? AND recon_date = ? AND ref_hash >> ? IN (?)",
         batch.channel_id, batch.date, kBucketShift, batch.buckets});
    InSlices(batch.change_ids, [&](auto ids) { db.Execute({"DELETE FROM recon_order_change WHERE id IN (?)", ids}); });
  }
}

PlacesByPrint PlacesOfOrders(Connection& db, std::span<const Print> orders) {
  PlacesByPrint places;
  InSlices(orders, [&](auto slice) {
    db.Query({"SELECT order_print, channel_id, recon_date, ref_hash FROM recon_order_place FORCE INDEX (PRIMARY)"
              " WHERE order_print IN (?)",
              slice},
             [&](Row& row) {
               OrderPlace& place = places[row.Next<Print>()].emplace_back();
               row.Read(place.channel_id, place.date, place.hash);
             });
  });
  return places;
}

void WatchOrders(Connection& db, const PlacesByPrint& places,
                 const std::set<std::pair<Print, Print>>& names_and_orders) {
  mysql::RowInserter place_rows(db, "INSERT IGNORE INTO recon_order_place");
  for (const auto& [order, its_places] : places) {
    for (const OrderPlace& place : its_places) place_rows.Add(order, place.channel_id, place.date, place.hash);
  }
  place_rows.Flush();
  mysql::RowInserter name_rows(db, "INSERT IGNORE INTO recon_order_name");
  for (const auto& [name, order] : names_and_orders) name_rows.Add(name, order);
  name_rows.Flush();
}

void ForgetOrdersOf(Connection& db, int channel_id) {
  db.Transact([&] {
    const Sql places("recon_order_place WHERE channel_id = ?", channel_id);
    MakeDue(db, places);
    db.Execute({"DELETE FROM ?", places});
    db.Execute("DELETE FROM recon_order_name WHERE order_print NOT IN (SELECT order_print FROM recon_order_place)");
  });
}

void ForgetPrunedOrders(Connection& db, const std::function<void()>& keep_going) {
  const NamedLock lock(db, kRepeatedOrdersLock, keep_going);
  const auto pruned = db.Column<Print>(
      "SELECT p.order_print FROM recon_order_place p"
      " LEFT JOIN recon_seal s ON p.recon_date BETWEEN s.month AND LAST_DAY(s.month)"
      " GROUP BY p.order_print HAVING COUNT(s.month) = COUNT(*)");
  InSlices(pruned, [&](auto orders) {
    keep_going();
    // The places go last, since they show the next call what is left.
    for (const auto* table : {"recon_order_name", "recon_order_place"})
      db.Execute({"DELETE FROM ? WHERE order_print IN (?)", Sql::Identifier(table), orders});
  });
}

}  // namespace reckon::store
