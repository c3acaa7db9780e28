#include "store/summary.h"

#include <future>

#include "adapters/mysql/connection.h"
#include "engine/second_level.h"
#include "store/lone_lists.h"
#include "store/records/day_rows.h"
#include "store/records/days.h"
#include "store/tasks.h"

namespace reckon::store {
namespace {

using mysql::Row;

Tally ReadTally(Row& row) {
  Tally tally;
  row.Read(tally.count, tally.amount_minor);
  return tally;
}

// What is stored for each side that has been counted.
using Counts = std::map<Side, ReadTotals>;

// The first level counts all that it reads. That serves if it was in the run under way, and for the merchant's side
// only if it read the position that the day ended on.
Counts CountsOfThisRun(Connection& db, const Channel& channel, const Batch& batch) {
  const auto shards_of_this_run = db.Scalar<int>(
      {"SELECT COUNT(*) FROM recon_task t JOIN recon_day d ON t.began >= d.fence WHERE t.batch_id = ? AND t.stage = ?"
       " AND t.state = 'SUCCEEDED' AND d.channel_id = ? AND d.recon_date = ?",
       batch.id, Stage::kMatch, channel.id, batch.date});
  if (shards_of_this_run != batch.shard_count) return {};
  Counts counts = {{Side::kChannel, {}}, {Side::kInternal, {}}};
  db.Query({"SELECT side, currency, SUM(record_count), SUM(amount_minor) FROM recon_bucket_total WHERE batch_id = ?"
            " GROUP BY 1, 2",
            batch.id},
           [&](Row& row) {
             const auto side = row.Next<Side>();
             const auto currency = row.Next<Currency>();
             counts[side][{side, currency}] = ReadTally(row);
           });
  if (db.Exists({"SELECT 1 FROM recon_bucket WHERE batch_id = ? AND position <> ?", batch.id, batch.feed_position}))
    counts.erase(Side::kInternal);
  return counts;
}

// The rows of a batch, and those of a feed position, never change, so they need not share a snapshot with `outcomes`.
void Verify(Pool& pool, const Channel& channel, const Batch& batch, const Totals& outcomes, const Counts& counts) {
  const auto count = [&](const engine::DaySide& side) {
    return counts.contains(side.side) ? counts.at(side.side) : CountStored(*pool.Get(), channel, side);
  };
  auto booked = std::async(std::launch::async, count, engine::DaySide::RecordsOf(batch.date, batch.feed_position));
  ReadTotals stored = count(engine::DaySide::RowsOf(batch.date, batch.id));
  ReadTotals parsed = booked.get();
  stored.insert(parsed.begin(), parsed.end());
  pool.Get()->Query({"SELECT currency, record_count, amount_minor FROM recon_batch_total WHERE batch_id = ?", batch.id},
                    [&](Row& row) {
                      const auto currency = row.Next<Currency>();
                      parsed[{Side::kChannel, currency}] = ReadTally(row);
                    });
  engine::RequireConservation(batch.batch_no, stored, outcomes);
  engine::RequireConservation(batch.batch_no, parsed, outcomes);
}

}  // namespace

Totals ReadOutcomes(Connection& db, const Channel& channel, uint32_t batch_id, ReconDate date) {
  Totals totals;
  db.Query({"SELECT side, currency, outcome, NULL, SUM(record_count), SUM(amount_minor) FROM recon_bucket_total"
            " WHERE batch_id = ? GROUP BY 1, 2, 3 UNION ALL"
            " SELECT side, currency, to_outcome, from_outcome, SUM(record_count), SUM(amount_minor)"
            " FROM recon_group_move WHERE channel_id = ? AND recon_date = ? GROUP BY 3, 4, 1, 2",
            batch_id, channel.id, date},
           [&](Row& row) {
             TotalKey key{};
             std::optional<Outcome> from;
             row.Read(key.side, key.currency, key.outcome, from);
             const Tally tally = ReadTally(row);
             totals[key] += tally;
             if (from) totals[{key.side, key.currency, *from}] += -tally;
           });
  std::erase_if(totals, [](const auto& entry) { return entry.second == Tally{}; });
  return totals;
}

bool StoredRowsAreAsParsed(Connection& db, uint32_t batch_id) {
  std::map<Currency, Tally> excess;
  db.Query({"SELECT currency, record_count, amount_minor FROM recon_bucket_total WHERE batch_id = ? AND side = ?"
            " UNION ALL SELECT currency, -record_count, -amount_minor FROM recon_batch_total WHERE batch_id = ?",
            batch_id, Side::kChannel, batch_id},
           [&](Row& row) {
             Tally& tally = excess[row.Next<Currency>()];
             tally += ReadTally(row);
           });
  if (!std::ranges::all_of(excess, [](const auto& entry) { return entry.second == Tally{}; })) return false;
  const auto parsed = db.Scalar<uint64_t>({"SELECT rows_digest FROM recon_batch WHERE id = ?", batch_id});
  uint64_t stored = 0;
  for (const auto digest : db.Column<uint64_t>({"SELECT rows_digest FROM recon_bucket WHERE batch_id = ?", batch_id}))
    stored += digest;
  // A draft from before these were kept has none.
  return parsed.value_or(stored) == stored;
}

void VerifyDay(Pool& pool, const Channel& channel, uint32_t batch_id) {
  Batch batch;
  Totals outcomes;
  Counts counts;
  {
    const auto db = pool.Get();
    db->ReadSnapshot([&] {
      batch = GetBatch(*db, batch_id);
      outcomes = ReadOutcomes(*db, channel, batch);
      counts = CountsOfThisRun(*db, channel, batch);
    });
  }
  Verify(pool, channel, batch, outcomes, counts);
}

void VerifyDay(Pool& pool, const Channel& channel, const Batch& batch, const Totals& outcomes) {
  Verify(pool, channel, batch, outcomes, {});
}

std::vector<DifferenceTotal> ReadDifferenceTotals(Connection& db, const Channel& channel, ReconDate from,
                                                  ReconDate to) {
  std::vector<DifferenceTotal> totals;
  db.Query({"SELECT recon_date, type, status, currency, COUNT(*), SUM(at_risk_minor) FROM recon_diff"
            " WHERE channel_id = ? AND recon_date BETWEEN ? AND ? AND status <> ?"
            " GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4",
            channel.id, from, to, DiffStatus::kVoid},
           [&](Row& row) {
             DifferenceTotal& total = totals.emplace_back();
             row.Read(total.date, total.type, total.status, total.currency);
             total.tally = ReadTally(row);
           });
  return totals;
}

void ForEachSuspension(Connection& db, const Channel& channel, ReconDate from, ReconDate to,
                       const std::function<void(const Suspension&)>& visit) {
  db.ReadSnapshot([&] {
    mysql::Sql all(
        "SELECT recon_date, side, kind, currency, amount_minor, merchant_ref, channel_ref,"
        " TIMESTAMPDIFF(MICROSECOND, '1970-01-01', occurred_at) DIV 1000 AS occurred_ms, NULL AS lone_hash, group_id"
        " FROM recon_suspense WHERE channel_id = ? AND recon_date BETWEEN ? AND ?",
        channel.id, from, to);
    // The server cannot read the lists, so it sorts all rows of their days.
    const auto lone = ReadSuspendedLoneRows(db, channel, {from, to});
    for (const auto& [date, rows] : lone) {
      all.Add(
          " UNION ALL SELECT recon_date, 'channel', kind, currency, amount_minor, merchant_ref, channel_ref,"
          " occurred_ms, ref_hash, 0 FROM ?",
          DayRows::RowsOf(date, rows.batch_id).from_where());
    }
    db.Query({"? ORDER BY occurred_ms, group_id, lone_hash", all}, [&](Row& row) {
      Suspension s;
      RecordFigures& r = s.record;
      row.Read(r.date, r.side, r.kind, r.currency, r.amount_minor, s.merchant_ref, s.channel_ref);
      r.occurred_at = FromUnixMillis(row.Next<int64_t>());
      const auto hash = row.Next<std::optional<RefHash>>();
      if (!hash || std::ranges::binary_search(lone.at(r.date).hashes, *hash)) visit(s);
    });
  });
}

}  // namespace reckon::store
