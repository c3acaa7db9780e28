#pragma once

#include <vector>

#include "store/records/day_rows.h"

namespace reckon::store {

// Reads buckets for the first level. A query costs as much as a hundred rows, so while small buckets of one side are
// asked for in order, each query takes more of them. The rows of a batch or of a feed position never change.
class FirstLevelReader {
 public:
  FirstLevelReader(Connection& db, const Channel& channel) : db_(db), channel_(channel) {}

  void Read(const engine::DaySide& side, int bucket, RecordSet& into);

 private:
  // What the last query for a side has read.
  struct Window {
    engine::DaySide side;
    int first = 0;
    int end = 0;
    size_t records = 0;
    // Empty if it read one bucket, which is not kept.
    std::vector<RecordSet> buckets;
  };

  // False if `bucket` has to be read alone.
  bool ReadAhead(Window& window, int bucket);

  Connection& db_;
  const Channel& channel_;
  Window of_rows_;
  Window of_records_;
};

}  // namespace reckon::store
