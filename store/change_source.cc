#include "store/change_source.h"

#include "adapters/mysql/connection.h"
#include "store/differences.h"
#include "store/records/days.h"

namespace reckon::store {
namespace {

using engine::DateRange;
using engine::Statement;
using mysql::Row;
using mysql::Sql;

class MysqlChangeSource final : public engine::ChangeSource {
 public:
  MysqlChangeSource(Connection& db, const Channel& channel) : db_(db), channel_(channel) {}

  std::vector<RefHash> GroupsWithin(DateRange dates) override {
    return db_.Column<RefHash>({"SELECT ref_hash FROM ?", Groups(dates)});
  }

  std::vector<RefHash> GroupsThatMayGainAHost(DateRange dates) override {
    return db_.Column<RefHash>({"SELECT ref_hash FROM ? AND seeks_host", Groups(dates)});
  }

  bool AnyGroupWithin(DateRange dates) override { return db_.Exists({"SELECT 1 FROM ?", Groups(dates)}); }

  std::vector<RefHash> GroupsTouchedBy(const engine::DaySide& side, int64_t after_position, DateRange dates) override {
    return store::GroupsTouchedBy(db_, channel_, side, after_position, dates);
  }

  std::vector<RefHash> KeylessRowsOf(const Statement& statement) override {
    return db_.Column<RefHash>(
        {"SELECT ref_hash FROM recon_keyless WHERE channel_id = ? AND batch_id = ?", channel_.id, statement.batch_id});
  }

  std::vector<RefHash> KeylessRecordsChangedAfter(int64_t position) override {
    return db_.Column<RefHash>(
        {"SELECT ref_hash FROM recon_keyless WHERE channel_id = ? AND batch_id = 0 AND position > ?", channel_.id,
         position});
  }

  std::vector<int> StaleBuckets(const Statement& statement) override {
    return db_.Column<int>(
        {"SELECT k.bucket FROM recon_bucket k JOIN recon_feed_change c ON c.channel_id = ? AND c.recon_date = ?"
         " AND c.bucket = k.bucket WHERE k.batch_id = ? AND c.position > k.position",
         channel_.id, statement.date, statement.batch_id});
  }

  std::map<ReconDate, std::vector<int>> UnjudgedBuckets() override {
    std::map<ReconDate, std::vector<int>> by_day;
    db_.Query({"SELECT STRAIGHT_JOIN b.recon_date, k.bucket FROM recon_bucket k JOIN recon_batch b ON b.id = k.batch_id"
               " WHERE k.judged = 0 AND b.channel_id = ? AND b.counts = 1",
               channel_.id},
              [&](Row& row) {
                std::vector<int>& buckets = by_day[row.Next<ReconDate>()];
                buckets.push_back(row.Next<int>());
              });
    return by_day;
  }

  std::vector<RefHash> LeftOverIn(const Statement& statement, std::span<const int> buckets) override {
    return db_.Column<RefHash>({"SELECT ref_hash FROM recon_left_over WHERE batch_id = ? AND ref_hash >> ? IN (?)",
                                statement.batch_id, kBucketShift, buckets});
  }

  std::map<int, PrintList> MatchedKeysIn(const Statement& statement, std::span<const int> buckets) override {
    std::map<int, PrintList> by_bucket;
    db_.Query({"SELECT bucket, prints, hashes FROM ?", MatchedKeys({&statement.batch_id, 1}, buckets)}, [&](Row& row) {
      PrintList& keys = by_bucket[row.Next<int>()];
      PackedPrints packed;
      row.Read(packed.prints, packed.hashes);
      keys.Add(packed);
    });
    return by_bucket;
  }

  void ScanMatchedKeys(std::span<const uint32_t> batch_ids, std::span<const int> buckets,
                       const std::function<void(int, std::string_view)>& visit) override {
    db_.Query({"SELECT bucket, prints FROM ?", MatchedKeys(batch_ids, buckets)}, [&](Row& row) {
      const auto bucket = row.Next<int>();
      visit(bucket, row.Next<std::string_view>());
    });
  }

  std::vector<engine::GroupPlace> LostEvidenceOfRefusedRepairs() override {
    std::vector<engine::GroupPlace> places;
    db_.Query({"SELECT STRAIGHT_JOIN g.ref_hash, g.first_date FROM recon_repair_record r JOIN recon_diff d ON d.id = "
               "r.diff_id"
               " JOIN recon_group g ON g.id = r.group_id WHERE r.channel_id = ? AND r.state = 'REFUSED' AND d.type = ?"
               " AND d.status IN (?)",
               channel_.id, DiffType::kRepairEvidenceGone, OpenStatuses()},
              [&](Row& row) {
                engine::GroupPlace& place = places.emplace_back();
                row.Read(place.hash, place.date);
              });
    return places;
  }

  void ForEachSuspension(const std::function<void(RefHash, const RecordFigures&)>& visit) override {
    db_.Query(
        {"SELECT ref_hash, recon_date, side, kind, occurred_at FROM recon_suspense WHERE channel_id = ?", channel_.id},
        [&](Row& row) {
          const auto hash = row.Next<RefHash>();
          RecordFigures record;
          row.Read(record.date, record.side, record.kind, record.occurred_at);
          visit(hash, record);
        });
  }

 private:
  static Sql MatchedKeys(std::span<const uint32_t> batch_ids, std::span<const int> buckets) {
    return {"recon_matched_keys FORCE INDEX (PRIMARY) WHERE batch_id IN (?) AND bucket IN (?)", batch_ids, buckets};
  }

  Sql Groups(DateRange dates) const {
    return {"recon_group WHERE channel_id = ? AND last_date >= ? AND first_date <= ?", channel_.id, dates.first,
            dates.last};
  }

  Connection& db_;
  const Channel& channel_;
};

}  // namespace

std::unique_ptr<engine::ChangeSource> OpenChangeSource(Connection& db, const Channel& channel) {
  return std::make_unique<MysqlChangeSource>(db, channel);
}

}  // namespace reckon::store
