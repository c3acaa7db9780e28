#include "adapters/store/flow_import.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <bitset>
#include <future>

#include "adapters/store/record_rows.h"
#include "adapters/store/schema.h"
#include "domain/errors.h"
#include "domain/flow_versions.h"

namespace reckon::store {
namespace {

using mysql::Row;
using mysql::Sql;

constexpr uint64_t kDeletionTag = 1;
constexpr size_t kRecordsPerLookup = 20'000;
constexpr ReconDate kFirstDay(2000, 1, 1);
constexpr ReconDate kLastDay(2099, 12, 31);

struct StoredPlace {
  int64_t flow_no = 0;
  ReconDate date;
  RefHash hash = 0;
  bool keyless = false;
};

struct History {
  std::vector<FlowVersion> versions;
  std::optional<size_t> current;
  StoredPlace current_place;
};

void LoadVersionRows(Connection& db, std::string_view rows) {
  BulkLoad(db, "payment_flow_version",
           "channel_id, payment_id, flow_no, recon_date, ref_hash, keyless, became_current, version, kind, settled,"
           " deleted, content_hash",
           rows);
}

// Takes records in order of payment_id, and stores what is new about them.
class VersionWriter {
 public:
  VersionWriter(Connection& db, const Channel& channel, const FlowDelivery& delivery, const SealedDays& sealed,
                int64_t position, int64_t last_flow_no, const std::filesystem::path& scratch, FlowImportResult& result)
      : db_(db),
        channel_(channel),
        delivery_(delivery),
        sealed_(sealed),
        position_(position),
        last_flow_no_(last_flow_no),
        result_(result),
        by_place_(scratch) {}

  void Add(const RecordView& record, bool deleted) {
    if (!deleted && sealed_.Contains(record.date)) {
      ++result_.sealed;
      return;
    }
    if (pending_.size() >= kRecordsPerLookup && pending_.records().back().payment_id != record.payment_id) Flush();
    pending_.Add(record);
    versions_.push_back(VersionOf(record, deleted));
  }

  void Finish() {
    Flush();
    if (file_id_) LoadRecords();
    AwaitLoad();
    if (!file_id_) return;
    index_.Store(db_, channel_, 0, position_);
    mysql::RowInserter changes(db_, "INSERT INTO recon_feed_change",
                               {"ON DUPLICATE KEY UPDATE position = ?", position_});
    for (const auto& [date, buckets] : changed_) {
      for (int bucket = 0; bucket < kBucketCount; ++bucket) {
        if (buckets[bucket]) changes.Add(channel_.id, date, bucket, position_);
      }
    }
    changes.Flush();
    db_.Execute({"UPDATE recon_feed SET position = ?, last_flow_no = ? WHERE channel_id = ?", position_, last_flow_no_,
                 channel_.id});
    result_.position = position_;
  }

  uint32_t FileId() {
    if (!file_id_) file_id_ = AddSourceFile(db_, channel_, std::nullopt, delivery_.file);
    return *file_id_;
  }

 private:
  std::map<std::string, History, std::less<>> ReadHistories() {
    std::map<std::string, History, std::less<>> histories;
    const auto records = pending_.records();
    std::vector<std::string_view> ids;
    for (const RecordView& record : records) {
      if (ids.empty() || ids.back() != record.payment_id) ids.push_back(record.payment_id);
    }
    ForEachVersionRow(
        db_, channel_, ids,
        "payment_id, flow_no, recon_date, ref_hash, keyless, version, settled, deleted, content_hash, kind,"
        " became_current",
        [&](Row& row) {
          History& history = histories[row.Next<std::string>()];
          StoredPlace place;
          FlowVersion& v = history.versions.emplace_back();
          row.Read(place.flow_no, place.date, place.hash, place.keyless, v.version, v.settled, v.deleted, v.content);
          v.kind = static_cast<Kind>(row.Next<int>());
          if (!row.Next<bool>()) return;
          history.current = history.versions.size() - 1;
          history.current_place = place;
        });
    return histories;
  }

  void Flush() {
    const auto records = pending_.records();
    if (records.empty()) return;
    AwaitLoad();
    const auto histories = ReadHistories();
    const History none;
    for (size_t first = 0, end = 0; first < records.size(); first = end) {
      while (end < records.size() && records[end].payment_id == records[first].payment_id) ++end;
      const auto known = histories.find(records[first].payment_id);
      StoreVersions(known != histories.end() ? known->second : none, records.subspan(first, end - first),
                    std::span(versions_).subspan(first, end - first));
    }
    EndSuperseded();
    StartLoad(LoadVersionRows, version_rows_);
    pending_.Clear();
    versions_.clear();
  }

  void StoreVersions(const History& history, std::span<const RecordView> records,
                     std::span<const FlowVersion> versions) {
    const FlowVersion* current = history.current ? &history.versions[*history.current] : nullptr;
    const bool on_sealed_day = current != nullptr && !current->deleted && sealed_.Contains(history.current_place.date);
    // Money that a sealed day has counted cannot leave it. An unpaid attempt stays there too, but may still be paid.
    if (on_sealed_day && current->settled) {
      result_.sealed += std::ssize(records);
      return;
    }
    const VersionPlan plan = PlanVersions(history.versions, current, versions);
    for (const auto& [index, cause] : plan.conflicts) {
      delivery_.on_conflict(records[index], fmt::format("payment_id {} {}", records[index].payment_id, cause));
    }
    for (const size_t index : plan.keep) {
      const bool is_current = index == plan.current;
      ++(!is_current ? result_.outdated : current != nullptr ? result_.updated : result_.added);
      Keep(records[index], versions[index], is_current);
    }
    if (plan.current && current != nullptr && !current->deleted && !on_sealed_day) {
      const StoredPlace& place = history.current_place;
      superseded_[place.date].push_back(place);
      changed_[place.date].set(BucketOf(place.hash));
      if (place.keyless) index_.AddKeyless(place.hash);
    }
  }

  void Keep(RecordView record, const FlowVersion& version, bool is_current) {
    record.file_id = FileId();
    const MatchKey key = KeyOf(record, channel_.rules.keys);
    const RefHash hash = HashReference(key.reference);
    const int64_t flow_no = ++last_flow_no_;
    version_rows_.Add(channel_.id, record.payment_id, flow_no, record.date, hash, key.keyless, is_current,
                      version.version, static_cast<int>(version.kind), version.settled, version.deleted,
                      version.content);
    version_rows_.EndRow();
    if (version.deleted) return;

    std::string order;
    AppendSortable(order, static_cast<uint32_t>(record.date - kFirstDay));
    AppendSortable(order, hash);
    by_place_.Add(order, record, static_cast<uint64_t>(flow_no) * 2 + (is_current ? 1 : 0));
    if (!is_current) return;
    changed_[record.date].set(BucketOf(hash));
    index_.Add(record, channel_.rules.keys);
  }

  void EndSuperseded() {
    for (const auto& day : superseded_) {
      mysql::InSlices(day.second, [&](std::span<const StoredPlace> places) {
        // "+ 0" keeps the optimiser from multiplying the two lists into ranges.
        db_.Execute(
            {"UPDATE payment_flow_recon SET until_position = ? WHERE recon_date = ? AND channel_id = ?"
             " AND ref_hash IN (?) AND flow_no + 0 IN (?)",
             position_, day.first, channel_.id, mysql::Pluck(places, &StoredPlace::hash),
             mysql::Pluck(places, &StoredPlace::flow_no)});
      });
    }
    superseded_.clear();
  }

  void LoadRecords() {
    mysql::BulkRows rows;
    by_place_.ForEach([&](std::string_view, const RecordView& record, uint64_t tag) {
      const auto until = tag % 2 == 1 ? std::nullopt : std::optional(position_);
      AddFlowRow(rows, channel_.id,
                 {HashOf(record, channel_.rules.keys), static_cast<int64_t>(tag / 2), position_, until}, record);
      if (rows.text().size() >= mysql::kBulkBytes) StartLoad(LoadFlowRows, rows);
    });
    StartLoad(LoadFlowRows, rows);
  }

  // The server stores these rows while the next are prepared. Until AwaitLoad, the connection is the other thread's.
  void StartLoad(void (*load)(Connection&, std::string_view), mysql::BulkRows& rows) {
    AwaitLoad();
    std::swap(rows, loading_rows_);
    rows.Clear();
    load_ = std::async(std::launch::async, load, std::ref(db_), loading_rows_.text());
  }

  void AwaitLoad() {
    if (load_.valid()) load_.get();
  }

  Connection& db_;
  const Channel& channel_;
  const FlowDelivery& delivery_;
  const SealedDays& sealed_;
  const int64_t position_;
  int64_t last_flow_no_;
  FlowImportResult& result_;
  std::optional<uint32_t> file_id_;

  RecordSet pending_;
  std::vector<FlowVersion> versions_;
  mysql::BulkRows version_rows_;
  std::map<ReconDate, std::vector<StoredPlace>> superseded_;

  RecordSorter by_place_;
  ReferenceIndex index_;
  std::map<ReconDate, std::bitset<kBucketCount>> changed_;

  mysql::BulkRows loading_rows_;
  std::future<void> load_;
};

}  // namespace

ReconDate DayOfFlow(const RecordView& record, const Channel& channel) {
  const ReconDate date = DateOf(record.occurred_at, channel.rules.zone);
  if (date < kFirstDay || date > kLastDay) {
    throw InputRefused(fmt::format("payment_id {} is dated {}, outside the years {} to {}", record.payment_id,
                                   FormatDate(date), kFirstDay.year(), kLastDay.year()));
  }
  return date;
}

void ForEachVersionRow(Connection& db, const Channel& channel, std::span<const std::string_view> sorted_ids,
                       const Sql& columns, const std::function<void(Row&)>& visit) {
  const Sql table("payment_flow_version WHERE channel_id = ?", channel.id);
  const auto any_between = [&](std::span<const std::string_view> ids) {
    return db.Exists({"SELECT 1 FROM ? AND payment_id BETWEEN ? AND ?", table, ids.front(), ids.back()});
  };
  // Ids mostly rise, so one look at their range usually shows that all are new.
  if (sorted_ids.empty() || !any_between(sorted_ids)) return;
  mysql::InSlices(sorted_ids, [&](auto slice) {
    if (!any_between(slice)) return;
    db.Query({"SELECT ? FROM ? AND payment_id IN (?) ORDER BY payment_id, flow_no", columns, table, slice}, visit);
  });
}

void FlowImport::Add(RecordView record) {
  record.date = DayOfFlow(record, channel_);
  dates_.insert(record.date);
  by_id_.Add(record.payment_id, record);
  ++count_;
}

void FlowImport::AddDeletion(std::string_view payment_id, std::optional<int64_t> version) {
  RecordView record;
  record.payment_id = payment_id;
  record.version = version;
  by_id_.Add(payment_id, record, kDeletionTag);
  ++count_;
}

void FlowImport::Prepare(Connection& db) const {
  const SealedDays sealed(db);
  std::set<ReconDate> dates = dates_;
  std::erase_if(dates, [&](ReconDate date) { return sealed.Contains(date); });
  EnsurePartitions(db, Side::kInternal, dates);
}

FlowImportResult FlowImport::Commit(Connection& db, const FlowDelivery& delivery) {
  FlowImportResult result;
  db.Transact([&] {
    result = {.read = count_};
    const SealedDays sealed = SealedDays::Hold(db);
    int64_t last_flow_no = 0;
    db.Query({"SELECT position, last_flow_no FROM recon_feed WHERE channel_id = ? FOR UPDATE", channel_.id},
             [&](Row& row) { row.Read(result.position, last_flow_no); });
    const SourceFile& file = delivery.file;
    result.seen_before =
        !file.sha256.empty() && db.Exists({"SELECT 1 FROM recon_source_file WHERE channel_id = ? AND sha256 = ?"
                                           " AND batch_id IS NULL AND read_with = ?",
                                           channel_.id, file.sha256, file.read_with});
    if (!result.seen_before) {
      VersionWriter writer(db, channel_, delivery, sealed, result.position + 1, last_flow_no, scratch_, result);
      // A file is remembered even if it holds nothing new, or a later import of it could bring old versions back.
      if (!file.sha256.empty()) writer.FileId();
      by_id_.ForEach([&](auto, const RecordView& record, uint64_t tag) { writer.Add(record, tag == kDeletionTag); });
      writer.Finish();
    }
    if (delivery.covers) result.coverage_grew = DeclareCoverage(db, channel_, delivery.source, *delivery.covers);
  });
  if (result.sealed > 0) spdlog::warn("{}: left out {} records of days that are sealed", channel_.name, result.sealed);
  return result;
}

}  // namespace reckon::store
