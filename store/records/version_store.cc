#include "store/records/version_store.h"

#include <future>

#include "engine/export_ids.h"
#include "spool/record_sorter.h"
#include "store/batches.h"
#include "store/feed.h"
#include "store/feed_position.h"
#include "store/import_notes.h"
#include "store/imports.h"
#include "store/live/unpaid_orders.h"
#include "store/rebuilds.h"
#include "store/records/day_index.h"
#include "store/records/day_rows.h"
#include "store/records/earlier_records.h"
#include "store/records/histories.h"
#include "store/records/staged_rows.h"
#include "store/records/superseded_records.h"
#include "store/reference_index.h"
#include "store/sealed_days.h"
#include "store/sql/covering_keys.h"
#include "store/sql/delete_by_key.h"
#include "store/sql/exports.h"
#include "store/sql/row_tables.h"

namespace reckon::store {
namespace {

using engine::VersionPlace;

void LoadVersionRows(Connection& db, std::string_view rows) {
  BulkLoad(db, "payment_flow_version",
           "channel_id, payment_id, flow_no, recon_date, ref_hash, keyless, became_current, version, kind, settled,"
           " unfinished, deleted, content_hash, file_id, withdrawn_by, restored_by",
           rows);
}

std::optional<uint32_t> UnlessZero(uint32_t id) { return id != 0 ? std::optional(id) : std::nullopt; }

// The feed positions at which a stored record is current.
enum class Life : uint8_t { kNever, kFromNowOn, kOnlyInThePast };
constexpr uint64_t kLives = 3;

// A live feed's file is named "feed NAME".
std::string SourceOf(const engine::Delivery& delivery) {
  if (delivery.as_export) return delivery.as_export->feed;
  const std::string& name = delivery.file.name;
  return delivery.source() == RecordSource::kLiveFeed ? name.substr(name.find(' ') + 1) : delivery.export_name;
}

class MysqlVersionStore final : public engine::VersionStore {
 public:
  MysqlVersionStore(Connection& db, const Channel& channel, const std::filesystem::path& scratch, VersionWriter writer,
                    std::set<ReconDate> days_without_rows, Pool* staging_pool)
      : db_(db),
        channel_(channel),
        scratch_(scratch),
        writer_(writer),
        days_without_rows_(std::move(days_without_rows)),
        staging_pool_(staging_pool),
        by_place_(scratch),
        superseded_(scratch) {}

  engine::SealedDays HoldSealedDays() override { return store::HoldSealedDays(Db()); }

  engine::FeedPosition LockFeed() override {
    store::LockFeed(Db(), channel_.id);
    if (writer_ != VersionWriter::kRebuild) RequireNoRebuild(Db(), channel_);
    // Rows that are discarded here stay locked, so another connection could not store the same ones again.
    if (!DiscardStagedRows(Db(), channel_.id) && staging_pool_ != nullptr)
      staged_.emplace(db_, *staging_pool_, channel_.id);
    engine::FeedPosition present;
    Db().Query({"SELECT position, last_flow_no FROM recon_feed WHERE channel_id = ?", channel_.id},
               [&](mysql::Row& row) { row.Read(present.position, present.last_flow_no); });
    position_ = present.position + 1;
    return present;
  }

  std::optional<uint32_t> FindImportInForce(const engine::Delivery& delivery) override {
    return store::FindImportInForce(Db(), channel_, delivery.file, delivery.as_export);
  }

  bool WasExportedBefore(const engine::Delivery& delivery) override {
    return store::WasExportedBefore(Db(), channel_, delivery.file, *delivery.as_export);
  }

  std::unique_ptr<engine::EarlierRecords> ReadEarlierRecords(const engine::Delivery& an_export) override {
    return store::ReadEarlierRecords(Db(), channel_, an_export, scratch_);
  }

  engine::RecordHistories ReadHistories(std::span<const std::string_view> sorted_ids) override {
    return store::ReadHistories(Db(), channel_, sorted_ids);
  }

  std::map<uint32_t, engine::Delivery> ReadDeliveries(std::span<const uint32_t> file_ids) override {
    return store::ReadDeliveries(Db(), file_ids);
  }

  void ReadVersionsUnder(ReconDate date, std::span<const RefHash> hashes, RecordSet& into) override {
    const DayRows rows = DayRows::OfAllVersions(date, channel_);
    InSlices(hashes, [&](auto slice) { rows.Read(Db(), {"ref_hash IN (?)", slice}, into); });
  }

  uint32_t AddFile(const SourceFile& file) override { return AddSourceFile(Db(), channel_, std::nullopt, file); }

  void AddExport(uint32_t file_id, const engine::Export& added, CoveredDays reach) override {
    store::AddExport(Db(), channel_, file_id, added, reach);
  }

  void ListImport(const engine::Delivery& delivery, const engine::ImportResult& result,
                  std::optional<CoveredDays> reach) override {
    constexpr std::array kKindsBySource = {ImportKind::kFeed, ImportKind::kPartial, ImportKind::kExport};
    AddImport(Db(), {.id = result.import_id.value(),
                     .channel_id = channel_.id,
                     .kind = kKindsBySource.at(static_cast<size_t>(delivery.source())),
                     .source = SourceOf(delivery),
                     .imported_by = delivery.actor,
                     .reach = reach,
                     .told_to_replace = delivery.replace,
                     .has_own_ids = !delivery.export_name.empty(),
                     .read = result.read,
                     .added = result.added,
                     .changed = result.updated,
                     .withdrawn = result.withdrawn});
  }

  void Apply(const engine::VersionChanges& changes) override {
    for (const auto& [date, places] : changes.superseded) {
      for (const VersionPlace& place : places) superseded_.Add(date, place);
    }
    if (!changes.notes.empty()) AddImportNotes(Db(), channel_, changes, notes_stored_);
    notes_stored_ += std::ssize(changes.notes);
    for (const engine::NewVersion& added : changes.versions) AddRecord(added);
    if (writer_ == VersionWriter::kTrial) return;
    if (std::ranges::any_of(changes.versions, IsUnpaidOrder)) ListUnpaidOrders(Db(), channel_, changes.versions);
    StoreVersions(changes);
  }

  void Finish(engine::FeedChange change) override {
    superseded_.EndAt(Db(), channel_, position_);
    LoadRecords();
    StoreReferenceIndex(Db(), channel_, std::move(change.index), 0, position_);
    mysql::RowInserter changed(Db(), "INSERT INTO recon_feed_change",
                               {"ON DUPLICATE KEY UPDATE position = ?", position_});
    for (const auto& [date, buckets] : change.changed_buckets) {
      for (int bucket = 0; bucket < kBucketCount; ++bucket) {
        if (buckets[bucket]) changed.Add(channel_.id, date, bucket, position_);
      }
    }
    changed.Flush();
    if (staged_) staged_->Finish();
    Db().Execute({"UPDATE recon_feed SET position = ?, last_flow_no = ? WHERE channel_id = ?",
                  writer_ == VersionWriter::kRebuild ? position_ - 1 : position_, change.reached.last_flow_no,
                  channel_.id});
  }

  bool DeclareCoverage(std::string_view feed, Span span) override {
    return store::DeclareCoverage(Db(), channel_, feed, span);
  }

  void Audit(std::string_view actor, std::string_view action, const std::string& reason) override {
    store::Audit(Db(), channel_.id, actor, action, reason);
  }

 private:
  // While a load runs, the connection is its thread's.
  Connection& Db() {
    if (load_.valid()) load_.get();
    return db_;
  }

  // The server stores `rows_` while the next are prepared.
  void StartLoad(StagedRows::Load load, RowRange range) {
    if (rows_.text().empty()) return;
    std::string rows(rows_.text());
    rows_.Clear();
    if (staged_) return staged_->Add(load, std::move(rows), std::move(range));
    load_ = std::async(std::launch::async, load, std::ref(Db()), std::move(rows));
  }

  void StoreVersions(const engine::VersionChanges& changes) {
    for (const auto& [file_id, names] : changes.ended)
      ChangeVersions({"UPDATE payment_flow_version FORCE INDEX (PRIMARY) SET withdrawn_by = ?", UnlessZero(file_id)},
                     names);
    ChangeVersions(DeleteByKeyFrom("payment_flow_version"), changes.forgotten);
    if (changes.versions.empty()) return;
    for (const engine::NewVersion& added : changes.versions) AddVersion(added);
    const auto [first, last] = std::ranges::minmax_element(changes.versions, {}, &engine::NewVersion::payment_id);
    StartLoad(LoadVersionRows, {.first_id = std::string(first->payment_id), .last_id = std::string(last->payment_id)});
  }

  void AddVersion(const engine::NewVersion& added) {
    const RecordVersion& v = added.version;
    const VersionPlace& place = added.place;
    rows_.Add(channel_.id, added.payment_id, place.flow_no, v.date, place.hash, place.keyless, added.is_current,
              v.version, static_cast<int>(v.kind), v.settled, v.unfinished, v.deleted, v.content, place.file_id,
              UnlessZero(place.withdrawn_by), UnlessZero(place.restored_by));
    rows_.EndRow();
  }

  void AddRecord(const engine::NewVersion& added) {
    if (added.record == nullptr || days_without_rows_.contains(added.record->date)) return;
    const VersionPlace& place = added.place;
    RecordView record = *added.record;
    record.file_id = added.record_file_id;
    record.payment_id = engine::PlainId(record.payment_id);
    const Life life = added.superseded ? Life::kOnlyInThePast : added.is_current ? Life::kFromNowOn : Life::kNever;
    by_place_.Add(SortKeyOfPlace(record.date, place.hash), record,
                  static_cast<uint64_t>(place.flow_no) * kLives + static_cast<uint64_t>(life));
  }

  void ChangeVersions(const mysql::Sql& change, const std::vector<engine::VersionName>& names) {
    InSlices(names, [&](std::span<const engine::VersionName> slice) {
      const auto ids = Pluck(slice, &engine::VersionName::payment_id);
      Db().Execute({"? WHERE channel_id = ? AND ? AND flow_no + 0 IN (?)", change, channel_.id,
                    CoveringKeys(Db(), VersionsOf(channel_), "payment_id", ids),
                    Pluck(slice, &engine::VersionName::flow_no)});
    });
  }

  // Last of all, and in the order of their table.
  void LoadRecords() {
    DayIndexWriter index(Db(), channel_);
    RowRange range;
    by_place_.ForEach([&](std::string_view, const RecordView& record, uint64_t tag) {
      const auto life = static_cast<Life>(tag % kLives);
      FlowPlace place{HashOf(record, channel_.rules.keys), static_cast<int64_t>(tag / kLives), position_};
      if (life == Life::kNever) place.until_position = position_;
      // No position shows it, but the guards on repairs still see that it was current once.
      if (life == Life::kOnlyInThePast) std::tie(place.since_position, place.until_position) = std::pair(-1, 0);
      if (rows_.text().size() >= mysql::kBulkBytes || (staged_ && record.date != range.date))
        StartLoad(LoadFlowRows, range);
      if (rows_.text().empty()) range = {.date = record.date, .first_hash = place.hash};
      range.last_hash = place.hash;
      AddFlowRow(rows_, channel_.id, place, record);
      index.Add(record, place.hash);
    });
    StartLoad(LoadFlowRows, range);
    index.Store(Db());
  }

  Connection& db_;
  const Channel& channel_;
  const std::filesystem::path scratch_;
  const VersionWriter writer_;
  const std::set<ReconDate> days_without_rows_;
  Pool* const staging_pool_;
  // That of this delivery.
  int64_t position_ = 0;
  int64_t notes_stored_ = 0;
  RecordSorter by_place_;
  SupersededRecords superseded_;
  mysql::BulkRows rows_;
  std::future<void> load_;
  std::optional<StagedRows> staged_;
};

}  // namespace

std::unique_ptr<engine::VersionStore> OpenVersionStore(Connection& db, const Channel& channel,
                                                       const std::filesystem::path& scratch, VersionWriter writer,
                                                       std::set<ReconDate> days_without_rows, Pool* staging_pool) {
  return std::make_unique<MysqlVersionStore>(db, channel, scratch, writer, std::move(days_without_rows), staging_pool);
}

}  // namespace reckon::store
