#include "spool/day_spool.h"

#include <limits>

namespace reckon {

// Each day has an equal share of the buckets, and spreads its records evenly over them.
RefHash DaySpool::PlaceOf(ReconDate date, RefHash hash) const {
  const auto index = static_cast<uint64_t>(date - days_.first);
  const auto count = static_cast<uint64_t>(days_.last - days_.first + 1);
  return static_cast<RefHash>((index << std::numeric_limits<RefHash>::digits | hash) / count);
}

void DaySpool::Add(const RecordView& record) { records_.Add(PlaceOf(record.date, HashOf(record, keys_)), record); }

void DaySpool::ReadDay(ReconDate date, const std::function<void(const RecordView&)>& visit) const {
  BucketReader reader({&records_});
  const int last = BucketOf(PlaceOf(date, std::numeric_limits<RefHash>::max()));
  for (int bucket = BucketOf(PlaceOf(date, 0)); bucket <= last; ++bucket) {
    reader.ReadEach(bucket, [&](RefHash, const RecordView& record) {
      if (record.date == date) visit(record);
    });
  }
}

}  // namespace reckon
