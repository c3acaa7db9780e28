#pragma once

#include <optional>
#include <vector>

#include "engine/buckets.h"

// A lone record is a settled row or record that the first level left over, and the only one of its day under its hash.
// On a bad day nearly all are: none of the merchant's records has come yet, or none has the key's reference. A bucket
// that is full of them stores them as one list, in place of a left-over row and a group for each.
namespace reckon::engine {

struct LoneRecord {
  RefHash hash = 0;
  // If it is matched, the hash of its counterpart. Otherwise that of its other reference, if it has one.
  RefHash other_hash = 0;
  // Left over until the second level has seen it, and then suspended or matched. The bucket's totals count it so.
  Outcome outcome = Outcome::kLeftOver;

  bool operator==(const LoneRecord&) const = default;
};

// The earliest and the latest of some times.
struct TimeRange {
  Instant first = Instant::max();
  Instant last = Instant::min();

  bool empty() const { return first > last; }
  void Include(Instant time) {
    first = std::min(first, time);
    last = std::max(last, time);
  }
};

struct LoneList {
  // In order of hash.
  std::vector<LoneRecord> records;
  TimeRange suspended_times;

  // Null if it has none under that hash.
  const LoneRecord* Find(RefHash hash) const;
  LoneRecord* Find(RefHash hash);
};

// The hashes of a left-over record's two references, as in MatchedBucket.
using LeftOver = std::vector<std::pair<RefHash, RefHash>>;

struct SplitLeftOver {
  LoneList lone;
  LeftOver others;
};

SplitLeftOver SplitOffLoneRecords(const MatchedBucket& matched);

// Whether the bucket has so many that a list pays. Judging a list may read the hashes of all days around.
bool IsFullOfLoneRecords(const MatchedBucket& matched);

}  // namespace reckon::engine
