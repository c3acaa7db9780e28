#pragma once

#include <deque>

#include "engine/other_readings.h"
#include "engine/version_store.h"

namespace reckon::engine {

// Decides what is new in one delivery, some thousand records at a time, and hands the changes to the store.
// It counts into `result`.
class VersionPlanner {
 public:
  VersionPlanner(VersionTable& store, const KeyRules& keys, const Delivery& delivery, const SealedDays& sealed,
                 FeedPosition present, ImportResult& result);

  // First all of the delivery's records, in order of payment_id.
  void Add(const RecordView& record, bool deleted);
  // Then, in the same order, those that an export lacks.
  void AddLacking(std::string_view payment_id);
  // Decides on all that was added.
  void Flush();
  void Finish();

  // Adds the delivery's file to the store, the first time.
  uint32_t FileId();
  // By the day of the record.
  const std::map<ReconDate, int64_t>& withdrawn_by_day() const { return withdrawn_by_day_; }

 private:
  // A stored version, whose whole record is needed to note it or to make it current again.
  struct Recall {
    std::string_view payment_id;
    const RecordHistory* history;
    size_t index;
    std::optional<ImportNoteKind> note;
    bool becomes_current;
  };

  RecordHistories ReadHistories();
  void DecideOn(std::string_view payment_id, const RecordHistory& history, std::span<const RecordView> records,
                std::span<const RecordVersion> versions);
  void MakeCurrent(const RecordHistory& history, const RecordView& record, const RecordVersion& version);
  void DecideOnStored(std::string_view payment_id, const RecordHistory& history, const VersionPlan& plan, bool lacking);
  void LeaveOutAsSealed(const RecordView& record, bool deleted);
  void Note(ImportNoteKind note, const RecordView& record);
  VersionPlace NewPlaceFor(const RecordView& record, uint32_t file_id);
  void Keep(const RecordView& record, uint32_t record_file_id, const RecordVersion& version, uint32_t stated_by,
            bool is_current);
  void RecallStored(RecordSet& into);

  VersionTable& store_;
  const KeyRules& keys_;
  const Delivery& delivery_;
  OtherReadings other_readings_{store_, delivery_};
  const VersionArrival arrival_;
  const SealedDays& sealed_;
  ImportResult& result_;
  std::optional<uint32_t> file_id_;

  // Added, and not yet decided on. A lacking record has only its payment_id, and no version.
  RecordSet pending_;
  std::vector<RecordVersion> versions_;
  bool adding_lacking_ = false;

  // Decided on, and not yet stored.
  VersionChanges changes_;
  std::map<ReconDate, std::vector<Recall>> recalls_;

  std::deque<RecordView> recalled_;
  FeedChange feed_change_;
  std::map<ReconDate, int64_t> withdrawn_by_day_;
};

}  // namespace reckon::engine
