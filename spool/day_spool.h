#pragma once

#include "domain/record_versions.h"
#include "spool/bucketed_records.h"

namespace reckon {

// The records of a range of days in bounded memory, to be taken a day at a time.
class DaySpool {
 public:
  DaySpool(std::filesystem::path scratch, CoveredDays days, const KeyRules& keys)
      : days_(days), keys_(keys), records_(std::move(scratch)) {}

  // Its `date` must be one of the days.
  void Add(const RecordView& record);
  // Records of one key keep the order of adding.
  void ReadDay(ReconDate date, const std::function<void(const RecordView&)>& visit) const;

 private:
  RefHash PlaceOf(ReconDate date, RefHash hash) const;

  CoveredDays days_;
  KeyRules keys_;
  BucketedRecords records_;
};

}  // namespace reckon
