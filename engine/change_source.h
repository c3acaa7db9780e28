#pragma once

#include <functional>
#include <map>

#include "domain/prints.h"
#include "engine/group_source.h"

namespace reckon::engine {

// Tells the second level of one channel where results may be out of date. All hashes are those of keys.
class ChangeSource {
 public:
  virtual ~ChangeSource() = default;

  // Of the stored groups that overlap these days.
  virtual std::vector<RefHash> GroupsWithin(DateRange dates) = 0;
  virtual std::vector<RefHash> GroupsThatMayGainAHost(DateRange dates) = 0;
  virtual bool AnyGroupWithin(DateRange dates) = 0;
  // Of the stored groups within `dates` that have the hash of one of these rows, or of one of these records that came
  // or went after `after_position`.
  virtual std::vector<RefHash> GroupsTouchedBy(const DaySide& side, int64_t after_position, DateRange dates) = 0;

  virtual std::vector<RefHash> KeylessRowsOf(const Statement& statement) = 0;
  // Of the keyless records that came or went after that position.
  virtual std::vector<RefHash> KeylessRecordsChangedAfter(int64_t position) = 0;

  // Those whose records have changed since the first level matched them.
  virtual std::vector<int> StaleBuckets(const Statement& statement) = 0;
  // By the day of their current revision: those that the first level has stored since the second last ran.
  virtual std::map<ReconDate, std::vector<int>> UnjudgedBuckets() = 0;
  virtual std::vector<RefHash> LeftOverIn(const Statement& statement, std::span<const int> buckets) = 0;
  // These two leave out the buckets in which the first level matched nothing. `visit` may not use the store.
  virtual std::map<int, PrintList> MatchedKeysIn(const Statement& statement, std::span<const int> buckets) = 0;
  virtual void ScanMatchedKeys(std::span<const uint32_t> batch_ids, std::span<const int> buckets,
                               const std::function<void(int bucket, std::string_view prints)>& visit) = 0;

  // The groups whose open difference is REPAIR_EVIDENCE_GONE, and has a repair that was refused.
  virtual std::vector<GroupPlace> LostEvidenceOfRefusedRepairs() = 0;

  // With the day, side, kind and time of the record that waits. `visit` may not use the store.
  virtual void ForEachSuspension(const std::function<void(RefHash, const RecordFigures&)>& visit) = 0;
};

}  // namespace reckon::engine
