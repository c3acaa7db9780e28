#include "adapters/store/reference_pages.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "adapters/mysql/pool.h"
#include "adapters/store/record_rows.h"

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

Sql IsNeeded(const Channel& channel) {
  return {
      "b.channel_id = ? AND b.counts = 1 AND NOT EXISTS(SELECT 1 FROM recon_seal s"
      " WHERE b.recon_date BETWEEN s.month AND LAST_DAY(s.month))",
      channel.id};
}

std::vector<Pair> ReadPairs(Connection& db, const Channel& channel, const DayRows& rows,
                            const std::function<void()>& keep_going) {
  const Sql other = channel.rules.keys.match_on == MatchOn::kMerchantRef ? Sql("channel_ref") : Sql("merchant_ref");
  constexpr int kBucketsPerTurn = 16;
  std::vector<Pair> pairs;
  for (int bucket = 0; bucket < kBucketCount; bucket += kBucketsPerTurn) {
    keep_going();
    db.Query({"SELECT ref_hash, CRC32(NULLIF(?, '')), CRC32(NULLIF(order_ref, '')) FROM ? AND ref_hash BETWEEN ? AND ?",
              other, rows.from_where(), FirstHashOf(bucket), LastHashOf(bucket + kBucketsPerTurn - 1)},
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

void WritePages(Connection& db, uint32_t batch_id, std::span<const Pair> pairs) {
  const int shift = 32 - static_cast<int>(std::bit_width(pairs.size() / kPairsPerPage));
  const auto page_of = [&](const Pair& pair) { return uint64_t{pair.sought} >> shift; };
  db.Transact([&] {
    mysql::RowInserter pages(db, "INSERT INTO recon_reference_page");
    for (auto first = pairs.begin(); first != pairs.end();) {
      const auto end = std::ranges::upper_bound(first, pairs.end(), page_of(*first), {}, page_of);
      pages.Add(batch_id, page_of(*first),
                std::string_view(reinterpret_cast<const char*>(&*first), (end - first) * sizeof(Pair)));
      first = end;
    }
    pages.Flush();
    db.Execute({"INSERT INTO recon_reference_paging VALUES (?, ?)", batch_id, shift});
  });
}

}  // namespace

void UpdateReferencePages(Connection& db, const Channel& channel, const std::function<void()>& keep_going) {
  std::vector<std::pair<uint32_t, ReconDate>> missing;
  db.Query({"SELECT id, recon_date FROM recon_batch b WHERE ?"
            " AND NOT EXISTS(SELECT 1 FROM recon_reference_paging p WHERE p.batch_id = b.id) ORDER BY recon_date DESC",
            IsNeeded(channel)},
           [&](Row& row) {
             auto& [id, date] = missing.emplace_back();
             row.Read(id, date);
           });
  for (const auto& [id, date] : missing) {
    const mysql::NamedLock lock(db, "reference pages " + std::to_string(id), keep_going);
    if (db.Exists({"SELECT 1 FROM recon_reference_paging WHERE batch_id = ?", id})) continue;
    WritePages(db, id, ReadPairs(db, channel, DayRows::OfBill(date, id), keep_going));
  }
  for (const auto id : db.Column<uint32_t>({"SELECT b.id FROM recon_batch b JOIN recon_reference_paging p"
                                            " ON p.batch_id = b.id WHERE b.channel_id = ? AND NOT (?)",
                                            channel.id, IsNeeded(channel)})) {
    db.Execute({"DELETE FROM recon_reference_page WHERE batch_id = ?", id});
    db.Execute({"DELETE FROM recon_reference_paging WHERE batch_id = ?", id});
  }
}

std::vector<RefHash> LookUpReference(Connection& db, const Channel& channel, std::string_view reference) {
  const RefHash sought = HashReference(reference);
  std::vector<RefHash> found;
  db.Query({"SELECT STRAIGHT_JOIN p.pairs FROM recon_batch b JOIN recon_reference_paging i ON i.batch_id = b.id"
            " JOIN recon_reference_page p ON p.batch_id = b.id AND p.page = ? >> i.shift"
            " WHERE b.channel_id = ? AND b.counts = 1",
            sought, channel.id},
           [&](Row& row) {
             const auto bytes = row.Next<std::string_view>();
             for (size_t at = 0; at + sizeof(Pair) <= bytes.size(); at += sizeof(Pair)) {
               Pair pair;
               std::memcpy(static_cast<void*>(&pair), bytes.data() + at, sizeof pair);
               if (pair.sought == sought) found.push_back(pair.stored_by);
             }
           });
  return found;
}

}  // namespace reckon::store
