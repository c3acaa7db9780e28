#pragma once

#include <functional>
#include <map>
#include <memory>

#include "engine/lone_list.h"

namespace reckon::engine {

// A day whose current revision has lists of lone records.
struct LoneDay {
  // In order.
  std::vector<int> buckets;
  TimeRange suspended_times;
};

struct LoneListChange {
  // It replaces the stored one.
  LoneList list;
  // To be added to the bucket's totals.
  Totals totals;
  // Those that have left the list.
  LeftOver left_over;
};

// Brings any number of records together by a hash, in bounded memory.
class RecordsByHash {
 public:
  virtual ~RecordsByHash() = default;

  virtual void Add(RefHash hash, const RecordView& record) = 0;
  // Calls `visit` once for the records under each hash.
  virtual void ForEachHash(const std::function<void(std::span<const RecordView>)>& visit) = 0;
};

// One channel's lists of lone records, within one transaction.
class LoneStore {
 public:
  virtual ~LoneStore() = default;

  virtual std::map<ReconDate, LoneDay> Days() = 0;
  // Keeps out a shard that is being run again. Empty if one has stored the bucket since it was marked as judged.
  virtual LoneList LockList(const Statement& statement, int bucket) = 0;
  virtual void Apply(const Statement& statement, int bucket, const LoneListChange& change) = 0;

  // Those of the hashes under which the day has something left over that is in no list.
  virtual std::vector<RefHash> LeftOverAmong(const Statement& statement, Hashes hashes) = 0;
  // Of the merchant's records, only those that came after `after_position` are looked at.
  virtual std::vector<RefHash> HashesOf(const DaySide& side, int64_t after_position) = 0;
  // At least those of the keys that the day's first level found to need no match.
  virtual std::vector<RefHash> HashesNeedingNoMatch(const Statement& statement, int64_t position) = 0;

  virtual std::unique_ptr<RecordsByHash> NewRecordsByHash() = 0;
};

}  // namespace reckon::engine
