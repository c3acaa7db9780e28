#include "store/records/reference_pages.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "adapters/mysql/connection.h"
#include "store/pool.h"
#include "store/records/day_rows.h"

namespace reckon::store {
namespace {

using mysql::Row;
using mysql::Sql;

static_assert(std::endian::native == std::endian::little);

struct Pair {
  RefHash sought = 0;
  RefHash stored_by = 0;

  auto operator<=>(const Pair&) const = default;
};

constexpr size_t kPairsPerPage = 512;

// A live feed changes its day all the time. Until that is paged again, a search reads the new records themselves.
constexpr int kMinutesBetweenPagings = 10;

Sql IsPruned(const Sql& date) {
  return {"EXISTS(SELECT 1 FROM recon_seal s WHERE ? BETWEEN s.month AND LAST_DAY(s.month))", date};
}

Sql IsNeeded(const Channel& channel) {
  return {"b.channel_id = ? AND b.counts = 1 AND NOT ?", channel.id, IsPruned("b.recon_date")};
}

// With the versions that are no longer current, which only add places to look at.
Sql FlowsOf(const Channel& channel, ReconDate date) {
  return {"payment_flow_recon WHERE recon_date = ? AND channel_id = ?", date, channel.id};
}

struct ChangedDay {
  ReconDate date;
  int64_t position = 0;
  // -1 if it has no pages.
  int64_t paged_position = 0;
  bool due = false;
};

// The days of the merchant's records that have changed since they were paged, the newest first.
std::vector<ChangedDay> ChangedDays(Connection& db, const Channel& channel) {
  std::vector<ChangedDay> days;
  db.Query(
      {"SELECT c.recon_date, c.position, COALESCE(p.position, -1),"
       " COALESCE(p.paged_at < NOW(3) - INTERVAL ? MINUTE, TRUE) FROM (SELECT recon_date, MAX(position) AS position"
       " FROM recon_feed_change FORCE INDEX (by_position) WHERE channel_id = ? GROUP BY channel_id, recon_date) c"
       " LEFT JOIN recon_flow_paging p"
       " ON p.channel_id = ? AND p.recon_date = c.recon_date WHERE c.position > COALESCE(p.position, -1)"
       " AND NOT ? ORDER BY c.recon_date DESC",
       kMinutesBetweenPagings, channel.id, channel.id, IsPruned("c.recon_date")},
      [&](Row& row) {
        ChangedDay& day = days.emplace_back();
        row.Read(day.date, day.position, day.paged_position, day.due);
      });
  return days;
}

std::vector<Pair> ReadPairs(Connection& db, const Channel& channel, const Sql& rows,
                            const std::function<void()>& keep_going) {
  constexpr int kBucketsPerTurn = 16;
  std::vector<Pair> pairs;
  for (int bucket = 0; bucket < kBucketCount; bucket += kBucketsPerTurn) {
    keep_going();
    db.Query(
        {"SELECT ref_hash, CRC32(NULLIF(?, '')), CRC32(NULLIF(order_ref, '')) FROM ? AND ref_hash BETWEEN ? AND ?",
         OtherReferenceColumn(channel.rules.keys), rows, FirstHashOf(bucket), LastHashOf(bucket + kBucketsPerTurn - 1)},
        [&](Row& row) {
          const auto stored_by = row.Next<RefHash>();
          while (!row.rest().empty()) {
            if (const auto sought = row.Next<std::optional<RefHash>>()) pairs.push_back({*sought, stored_by});
          }
        });
  }
  std::ranges::sort(pairs);
  return pairs;
}

// `owner` is the values that a page's key starts with. Returns the shift that leads from a hash to its page.
int WritePages(Connection& db, const Sql& table, const Sql& owner, std::span<const Pair> pairs) {
  const int shift = 32 - static_cast<int>(std::bit_width(pairs.size() / kPairsPerPage));
  const auto page_of = [&](const Pair& pair) { return uint64_t{pair.sought} >> shift; };
  mysql::RowInserter pages(db, {"INSERT INTO ?", table});
  for (auto first = pairs.begin(); first != pairs.end();) {
    const auto end = std::ranges::upper_bound(first, pairs.end(), page_of(*first), {}, page_of);
    pages.Add(owner, page_of(*first),
              std::string_view(reinterpret_cast<const char*>(&*first), (end - first) * sizeof(Pair)));
    first = end;
  }
  pages.Flush();
  return shift;
}

void PageStatements(Connection& db, const Channel& channel, const std::function<void()>& keep_going) {
  std::vector<std::pair<uint32_t, ReconDate>> missing;
  db.Query({"SELECT id, recon_date FROM recon_batch b WHERE ?"
            " AND NOT EXISTS(SELECT 1 FROM recon_reference_paging p WHERE p.batch_id = b.id) ORDER BY recon_date DESC",
            IsNeeded(channel)},
           [&](Row& row) {
             auto& [id, date] = missing.emplace_back();
             row.Read(id, date);
           });
  for (const auto& [id, date] : missing) {
    const NamedLock lock(db, "reference pages " + std::to_string(id), keep_going);
    if (db.Exists({"SELECT 1 FROM recon_reference_paging WHERE batch_id = ?", id})) continue;
    const auto pairs = ReadPairs(db, channel, DayRows::RowsOf(date, id).from_where(), keep_going);
    db.Transact([&] {
      const int shift = WritePages(db, "recon_reference_page", {"?", id}, pairs);
      db.Execute({"INSERT INTO recon_reference_paging VALUES (?, ?)", id, shift});
    });
  }
  for (const auto id : db.Column<uint32_t>({"SELECT b.id FROM recon_batch b JOIN recon_reference_paging p"
                                            " ON p.batch_id = b.id WHERE b.channel_id = ? AND NOT (?)",
                                            channel.id, IsNeeded(channel)})) {
    db.Execute({"DELETE FROM recon_reference_page WHERE batch_id = ?", id});
    db.Execute({"DELETE FROM recon_reference_paging WHERE batch_id = ?", id});
  }
}

void PageFlows(Connection& db, const Channel& channel, const std::function<void()>& keep_going) {
  const auto of_day = [&](ReconDate date) { return Sql("channel_id = ? AND recon_date = ?", channel.id, date); };
  const auto drop = [&](ReconDate date) {
    db.Execute({"DELETE FROM recon_flow_page WHERE ?", of_day(date)});
    db.Execute({"DELETE FROM recon_flow_paging WHERE ?", of_day(date)});
  };
  for (const ChangedDay& day : ChangedDays(db, channel)) {
    if (!day.due) continue;
    const NamedLock lock(db, fmt::format("flow pages {} {}", channel.id, FormatDate(day.date)), keep_going);
    if (db.Exists({"SELECT 1 FROM recon_flow_paging WHERE ? AND position >= ?", of_day(day.date), day.position}))
      continue;
    const auto pairs = ReadPairs(db, channel, FlowsOf(channel, day.date), keep_going);
    db.Transact([&] {
      drop(day.date);
      const Sql owner("?, ?", channel.id, day.date);
      const int shift = WritePages(db, "recon_flow_page", owner, pairs);
      db.Execute({"INSERT INTO recon_flow_paging VALUES (?, ?, ?, NOW(3))", owner, shift, day.position});
    });
  }
  for (const auto date : db.Column<ReconDate>({"SELECT recon_date FROM recon_flow_paging p WHERE channel_id = ? AND ?",
                                               channel.id, IsPruned("p.recon_date")})) {
    drop(date);
  }
}

void LookUpInPages(Connection& db, const Channel& channel, RefHash sought, std::set<RefHash>& found) {
  db.Query({"(SELECT p.pairs FROM recon_batch b STRAIGHT_JOIN recon_reference_paging i ON i.batch_id = b.id"
            " STRAIGHT_JOIN recon_reference_page p ON p.batch_id = b.id AND p.page = ? >> i.shift"
            " WHERE b.channel_id = ? AND b.counts = 1) UNION ALL"
            " (SELECT p.pairs FROM recon_flow_paging i STRAIGHT_JOIN recon_flow_page p ON p.channel_id = i.channel_id"
            " AND p.recon_date = i.recon_date AND p.page = ? >> i.shift WHERE i.channel_id = ?)",
            sought, channel.id, sought, channel.id},
           [&](Row& row) {
             const auto bytes = row.Next<std::string_view>();
             for (size_t at = 0; at + sizeof(Pair) <= bytes.size(); at += sizeof(Pair)) {
               Pair pair;
               std::memcpy(static_cast<void*>(&pair), bytes.data() + at, sizeof pair);
               if (pair.sought == sought) found.insert(pair.stored_by);
             }
           });
}

}  // namespace

void UpdateReferencePages(Connection& db, const Channel& channel, const std::function<void()>& keep_going) {
  PageStatements(db, channel, keep_going);
  PageFlows(db, channel, keep_going);
}

std::set<RefHash> LookUpReferences(Connection& db, const Channel& channel, const std::set<std::string>& references) {
  std::set<RefHash> found;
  for (const std::string& reference : references) LookUpInPages(db, channel, HashReference(reference), found);
  for (const ChangedDay& day : ChangedDays(db, channel)) {
    db.Query(
        {"SELECT ref_hash FROM ? AND since_position > ? AND (? IN (?) OR order_ref IN (?))", FlowsOf(channel, day.date),
         day.paged_position, OtherReferenceColumn(channel.rules.keys), references, references},
        [&](Row& row) { found.insert(row.Next<RefHash>()); });
  }
  return found;
}

}  // namespace reckon::store
