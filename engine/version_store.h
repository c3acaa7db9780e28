#pragma once

#include <bitset>
#include <map>
#include <memory>
#include <set>

#include "domain/record_set.h"
#include "engine/delivery.h"
#include "engine/record_history.h"
#include "engine/reference_index.h"
#include "engine/sealed_days.h"

namespace reckon::engine {

// Why an import withdrew a record, or did not take it as it came.
enum class ImportNoteKind : uint8_t { kWithdrawn, kKept, kStale, kSealed, kKindChanged, kRestored };
constexpr auto NamesOf(ImportNoteKind) {
  return Names("WITHDRAWN", "KEPT", "STALE", "SEALED", "KIND_CHANGED", "RESTORED");
}

// One source's word that a record has this version.
struct NewVersion {
  std::string_view payment_id;
  RecordVersion version;
  VersionPlace place;
  bool is_current = false;
  // To be stored with it, as from the file `record_file_id`. Null for a deletion, and for a version that is stored.
  const RecordView* record = nullptr;
  uint32_t record_file_id = 0;
  // It became current, but a later one of the same changes has taken its place.
  bool superseded = false;
};

struct VersionName {
  std::string_view payment_id;
  int64_t flow_no = 0;
};

// What a part of a delivery changes. It lasts only while it is applied.
struct VersionChanges {
  // The file of the delivery. Zero if nothing changes.
  uint32_t file_id = 0;
  std::vector<NewVersion> versions;
  // By their day: the records that are no longer current.
  std::map<ReconDate, std::vector<VersionPlace>> superseded;
  // By the file that has taken them back, or under zero if they are in force again.
  std::map<uint32_t, std::vector<VersionName>> ended;
  // Versions that an undo or a rebuild removes. Their records stay, so that earlier positions read as they did.
  std::vector<VersionName> forgotten;
  // One note for each of the records.
  RecordSet noted_records;
  std::vector<ImportNoteKind> notes;
};

struct FeedPosition {
  int64_t position = 0;
  int64_t last_flow_no = 0;
};

// What a whole delivery leaves for the second level and for repairs.
struct FeedChange {
  FeedPosition reached;
  std::map<ReconDate, std::bitset<kBucketCount>> changed_buckets;
  ReferenceIndex index;

  void NoteCurrent(const RecordView& record, const VersionPlace& place, const KeyRules& keys) {
    changed_buckets[record.date].set(BucketOf(place.hash));
    index.Add(record, keys);
  }
  void NoteSuperseded(ReconDate date, const VersionPlace& place) {
    changed_buckets[date].set(BucketOf(place.hash));
    if (place.keyless) index.keyless.push_back(place.hash);
  }
};

// The records of a delivery.
struct IncomingRecords {
  using Visit = std::function<void(const RecordView& record, bool deleted)>;

  int64_t count = 0;
  std::set<ReconDate> dates;
  // In order of payment_id, and then as they came.
  std::function<void(const Visit&)> for_each;
};

// The records that earlier files may hold for the days that a new export covers.
class EarlierRecords {
 public:
  virtual ~EarlierRecords() = default;

  // Visits, in order, the payment_ids that the export lacks. Call it once.
  virtual void ForEachLacking(const IncomingRecords& incoming, const std::function<void(std::string_view)>& visit) = 0;
  // Of all sources that share its ids.
  virtual int64_t CurrentOn(ReconDate day) const = 0;
};

// What deciding on versions reads and writes.
class VersionTable {
 public:
  virtual ~VersionTable() = default;

  // Of those that have any. It fills in what each version says by itself, and not how it compares with a delivery.
  virtual RecordHistories ReadHistories(std::span<const std::string_view> sorted_ids) = 0;
  // Each with its export, and the sha256 and name of its file.
  virtual std::map<uint32_t, Delivery> ReadDeliveries(std::span<const uint32_t> file_ids) = 0;
  // With those that are not current.
  virtual void ReadVersionsUnder(ReconDate date, std::span<const RefHash> sorted_hashes, RecordSet& into) = 0;

  virtual uint32_t AddFile(const SourceFile& file) = 0;
  virtual void Apply(const VersionChanges& changes) = 0;
  // Call it after the last Apply, unless no file was added and nothing changed.
  virtual void Finish(FeedChange change) = 0;
};

// One channel's records and their versions, within the transaction of one delivery.
class VersionStore : public VersionTable {
 public:
  // These two locks last until the transaction ends. All that is stored takes the position after this one.
  virtual SealedDays HoldSealedDays() = 0;
  virtual FeedPosition LockFeed() = 0;

  // The stored file that this one only repeats, because no file since has said anything else about its days.
  // Neither this nor the next counts a file that was undone.
  virtual std::optional<uint32_t> FindImportInForce(const Delivery& delivery) = 0;
  // Whether its export had this very file for these days before.
  virtual bool WasExportedBefore(const Delivery& delivery) = 0;
  // Call it before the export's file is added.
  virtual std::unique_ptr<EarlierRecords> ReadEarlierRecords(const Delivery& an_export) = 0;

  // `reach` is the days that it covers, and any others that it has records of.
  virtual void AddExport(uint32_t file_id, const Export& added, CoveredDays reach) = 0;
  // Lists the delivery, which has added a file, among the channel's imports. `reach` is empty for deletions alone.
  virtual void ListImport(const Delivery& delivery, const ImportResult& result, std::optional<CoveredDays> reach) = 0;
  // Returns whether it is news.
  virtual bool DeclareCoverage(std::string_view feed, Span span) = 0;
  virtual void Audit(std::string_view actor, std::string_view action, const std::string& reason) = 0;
};

}  // namespace reckon::engine
