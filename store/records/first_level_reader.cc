#include "store/records/first_level_reader.h"

#include <algorithm>

namespace reckon::store {
namespace {

constexpr int kGrowth = 8;
constexpr size_t kFewRecords = 250;
// One reference may fill a single bucket of an otherwise small day.
constexpr int kMostRecordsAhead = 10'000;

bool IsSame(const engine::DaySide& a, const engine::DaySide& b) {
  return a.date == b.date && a.batch_id == b.batch_id && a.position == b.position;
}

}  // namespace

void FirstLevelReader::Read(const engine::DaySide& side, int bucket, RecordSet& into) {
  Window& window = side.side == Side::kChannel ? of_rows_ : of_records_;
  if (!IsSame(window.side, side)) window = {side};
  const bool is_kept = !window.buckets.empty() && bucket >= window.first && bucket < window.end;
  if (is_kept || ReadAhead(window, bucket)) {
    for (const RecordView& record : window.buckets[bucket - window.first].records()) into.Add(record);
    return;
  }
  const size_t before = into.size();
  DayRows::Of(side, channel_).ReadBucketForFirstLevel(db_, bucket, channel_.rules, into);
  window = {side, bucket, bucket + 1, into.size() - before};
}

bool FirstLevelReader::ReadAhead(Window& window, int bucket) {
  const int width = window.end - window.first;
  if (width == 0 || bucket != window.end || window.records > kFewRecords * width) return false;
  const int wanted = window.records > kFewRecords ? width : width * kGrowth;
  std::vector<RecordSet> buckets(std::min(wanted, kBucketCount - bucket));
  const DayRows rows = DayRows::Of(window.side, channel_);
  if (!rows.ReadBucketsForFirstLevel(db_, bucket, channel_.rules, kMostRecordsAhead, buckets)) return false;
  size_t records = 0;
  for (const RecordSet& one : buckets) records += one.size();
  window = {window.side, bucket, bucket + static_cast<int>(buckets.size()), records, std::move(buckets)};
  return true;
}

}  // namespace reckon::store
