#include "store/lone_lists.h"

#include <bit>
#include <cstring>

#include "adapters/mysql/bulk_load.h"
#include "domain/lists.h"
#include "spool/bucketed_records.h"
#include "store/records/day_rows.h"
#include "store/sql/delete_by_key.h"
#include "store/sql/suspensions.h"

namespace reckon::store {
namespace {

using engine::LoneList;
using engine::LoneRecord;
using engine::Statement;
using mysql::Row;
using mysql::Sql;

static_assert(std::endian::native == std::endian::little);

struct [[gnu::packed]] PackedRecord {
  RefHash hash;
  RefHash other_hash;
  Outcome outcome;
};

engine::TimeRange ReadTimes(Row& row) {
  const auto first = row.Next<std::optional<Instant>>();
  const auto last = row.Next<std::optional<Instant>>();
  return first && last ? engine::TimeRange{*first, *last} : engine::TimeRange{};
}

Sql ListColumns() { return "l.first_suspended_at, l.last_suspended_at, l.records"; }

LoneList ReadList(Row& row) {
  LoneList list{.suspended_times = ReadTimes(row)};
  const auto bytes = row.Next<std::string_view>();
  list.records.resize(bytes.size() / sizeof(PackedRecord));
  for (size_t i = 0; i < list.records.size(); ++i) {
    PackedRecord packed{};
    std::memcpy(&packed, bytes.data() + i * sizeof packed, sizeof packed);
    list.records[i] = {packed.hash, packed.other_hash, packed.outcome};
  }
  return list;
}

void InsertList(Connection& db, uint32_t batch_id, int bucket, const LoneList& list) {
  const auto packed =
      Pluck(list.records, [](const LoneRecord& r) { return PackedRecord{r.hash, r.other_hash, r.outcome}; });
  const int64_t suspended = std::ranges::count(list.records, Outcome::kSuspended, &LoneRecord::outcome);
  const auto if_any = [&](Instant time) { return suspended > 0 ? std::optional(time) : std::nullopt; };
  db.Execute({"INSERT INTO recon_lone_list VALUES (?, ?, ?, ?, ?, ?)", batch_id, bucket, suspended,
              if_any(list.suspended_times.first), if_any(list.suspended_times.last),
              std::string_view(reinterpret_cast<const char*>(packed.data()), packed.size() * sizeof(PackedRecord))});
}

class SpooledRecords final : public engine::RecordsByHash {
 public:
  explicit SpooledRecords(std::filesystem::path scratch) : records_(std::move(scratch)) {}

  void Add(RefHash hash, const RecordView& record) override { records_.Add(hash, record); }

  void ForEachHash(const std::function<void(std::span<const RecordView>)>& visit) override {
    BucketReader reader({&records_});
    for (int bucket = 0; bucket < kBucketCount; ++bucket) {
      reader.Read(bucket, [&](std::span<const RefHash> hashes, std::span<const RecordView> records) {
        for (size_t first = 0, end = 0; first < hashes.size(); first = end) {
          while (end < hashes.size() && hashes[end] == hashes[first]) ++end;
          visit(records.subspan(first, end - first));
        }
      });
    }
  }

 private:
  BucketedRecords records_;
};

class MysqlLoneStore final : public engine::LoneStore {
 public:
  MysqlLoneStore(Connection& db, const Channel& channel, std::filesystem::path scratch)
      : db_(db), channel_(channel), scratch_(std::move(scratch)) {}

  std::map<ReconDate, engine::LoneDay> Days() override {
    std::map<ReconDate, engine::LoneDay> days;
    db_.Query({"SELECT b.recon_date, l.bucket, l.first_suspended_at, l.last_suspended_at FROM ? AND b.channel_id = ?"
               " ORDER BY l.bucket",
               CurrentLoneLists(), channel_.id},
              [&](Row& row) {
                engine::LoneDay& day = days[row.Next<ReconDate>()];
                day.buckets.push_back(row.Next<int>());
                const engine::TimeRange times = ReadTimes(row);
                if (times.empty()) return;
                day.suspended_times.Include(times.first);
                day.suspended_times.Include(times.last);
              });
    return days;
  }

  LoneList LockList(const Statement& statement, int bucket) override {
    LoneList list;
    db_.Query({"SELECT ? FROM recon_bucket k STRAIGHT_JOIN recon_lone_list l ON l.batch_id = k.batch_id"
               " AND l.bucket = k.bucket WHERE k.batch_id = ? AND k.bucket = ? AND k.judged FOR UPDATE",
               ListColumns(), statement.batch_id, bucket},
              [&](Row& row) { list = ReadList(row); });
    return list;
  }

  void Apply(const Statement& statement, int bucket, const engine::LoneListChange& change) override {
    const uint32_t batch_id = statement.batch_id;
    db_.Execute({"? WHERE batch_id = ? AND bucket = ?", DeleteByKeyFrom("recon_lone_list"), batch_id, bucket});
    if (!change.list.records.empty()) InsertList(db_, batch_id, bucket, change.list);
    mysql::RowInserter totals(db_, "INSERT INTO recon_bucket_total",
                              "ON DUPLICATE KEY UPDATE record_count = record_count + VALUES(record_count),"
                              " amount_minor = amount_minor + VALUES(amount_minor)");
    for (const auto& [key, tally] : change.totals)
      totals.Add(batch_id, bucket, key.side, key.currency, key.outcome, tally.count, tally.amount_minor);
    totals.Flush();
    mysql::BulkInserter left_over(db_, "recon_left_over", "batch_id, ref_hash, other_hash");
    for (const auto& [hash, other_hash] : change.left_over) left_over.Add(batch_id, hash, other_hash);
    left_over.Flush();
  }

  std::vector<RefHash> LeftOverAmong(const Statement& statement, engine::Hashes hashes) override {
    std::vector<RefHash> found;
    InSlices(hashes, [&](engine::Hashes slice) {
      db_.Query({"SELECT ref_hash FROM recon_left_over FORCE INDEX (PRIMARY) WHERE batch_id = ? AND ref_hash IN (?)",
                 statement.batch_id, slice},
                [&](Row& row) { found.push_back(row.Next<RefHash>()); });
    });
    return found;
  }

  std::vector<RefHash> HashesOf(const engine::DaySide& side, int64_t after_position) override {
    Sql query("SELECT ref_hash FROM ?", DayRows::Of(side, channel_).from_where());
    if (side.side == Side::kInternal) query.Add(" AND since_position > ?", after_position);
    return db_.Column<RefHash>(query);
  }

  std::vector<RefHash> HashesNeedingNoMatch(const Statement& statement, int64_t position) override {
    std::vector<RefHash> hashes;
    for (const Side side :
         db_.Column<Side>({"SELECT DISTINCT side FROM recon_bucket_total WHERE batch_id = ? AND outcome = ?",
                           statement.batch_id, Outcome::kNoMatchNeeded})) {
      const bool billed = side == Side::kChannel;
      const DayRows rows = billed ? DayRows::RowsOf(statement.date, statement.batch_id)
                                  : DayRows::RecordsOf(statement.date, channel_, position);
      db_.Query({"SELECT ref_hash FROM ? AND (status <> ? OR ?)", rows.from_where(), Status::kSuccess,
                 billed ? Sql("settlement_only") : Sql("FALSE")},
                [&](Row& row) { hashes.push_back(row.Next<RefHash>()); });
    }
    return hashes;
  }

  std::unique_ptr<engine::RecordsByHash> NewRecordsByHash() override {
    return std::make_unique<SpooledRecords>(scratch_.empty() ? std::filesystem::temp_directory_path() : scratch_);
  }

 private:
  Connection& db_;
  const Channel& channel_;
  const std::filesystem::path scratch_;
};

}  // namespace

std::unique_ptr<engine::LoneStore> OpenLoneStore(Connection& db, const Channel& channel,
                                                 std::filesystem::path scratch) {
  return std::make_unique<MysqlLoneStore>(db, channel, std::move(scratch));
}

engine::LeftOver StoreLoneRecords(Connection& db, uint32_t batch_id, const engine::MatchedBucket& matched) {
  if (!engine::IsFullOfLoneRecords(matched)) return matched.left_over;
  engine::SplitLeftOver split = engine::SplitOffLoneRecords(matched);
  InsertList(db, batch_id, matched.bucket, split.lone);
  return std::move(split.others);
}

std::map<int, LoneList> ReadLoneLists(Connection& db, uint32_t batch_id) {
  std::map<int, LoneList> lists;
  db.Query({"SELECT bucket, ? FROM recon_lone_list l WHERE batch_id = ?", ListColumns(), batch_id}, [&](Row& row) {
    const auto bucket = row.Next<int>();
    lists[bucket] = ReadList(row);
  });
  return lists;
}

std::map<ReconDate, SuspendedLoneRows> ReadSuspendedLoneRows(Connection& db, const Channel& channel,
                                                             engine::DateRange dates) {
  std::map<ReconDate, SuspendedLoneRows> days;
  db.Query({"SELECT b.recon_date, b.id, ? FROM ? AND b.channel_id = ? AND b.recon_date BETWEEN ? AND ?"
            " AND l.suspended_count > 0",
            ListColumns(), CurrentLoneLists(), channel.id, dates.first, dates.last},
           [&](Row& row) {
             SuspendedLoneRows& day = days[row.Next<ReconDate>()];
             row.Read(day.batch_id);
             for (const LoneRecord& listed : ReadList(row).records) {
               if (listed.outcome == Outcome::kSuspended) day.hashes.push_back(listed.hash);
             }
           });
  for (auto& [date, day] : days) std::ranges::sort(day.hashes);
  return days;
}

std::optional<Outcome> OutcomeOfLoneRecord(Connection& db, const Channel& channel, ReconDate date, RefHash hash) {
  LoneList list;
  db.Query({"SELECT ? FROM ? AND b.channel_id = ? AND b.recon_date = ? AND l.bucket = ?", ListColumns(),
            CurrentLoneLists(), channel.id, date, BucketOf(hash)},
           [&](Row& row) { list = ReadList(row); });
  const LoneRecord* listed = list.Find(hash);
  return listed != nullptr && listed->outcome != Outcome::kLeftOver ? std::optional(listed->outcome) : std::nullopt;
}

}  // namespace reckon::store
