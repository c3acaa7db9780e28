#pragma once

#include "domain/record_outcomes.h"
#include "engine/channel_view.h"
#include "engine/lone_list.h"
#include "store/batches.h"

namespace reckon::operations {

// Reads each row and record of a day once, with its outcome: first the exceptions, and then the rest of each bucket.
class OutcomeReader {
 public:
  // Call this and ReadExceptions inside one snapshot.
  OutcomeReader(store::Connection& db, const store::Channel& channel, const store::Batch& current);

  // All that lies under the hashes that the second level has judged.
  void ReadExceptions(store::Connection& db, const OutcomeVisitor& visit) const;
  // It needs no snapshot, since a revision and a feed position always read the same. Thread-safe.
  void ReadRestOfBucket(store::Connection& db, int bucket, const OutcomeVisitor& visit) const;

 private:
  // By the hash of each host that a keyless one of these records is matched with in the list.
  std::map<RefHash, RecordOutcome> OutcomesOfHosts(store::Connection& db, const engine::LoneList& list,
                                                   std::span<const RecordView> records) const;

  const store::Channel& channel_;
  const engine::Statement statement_;
  engine::ChannelView view_;
  // In order.
  const std::vector<RefHash> judged_hashes_;
  // By bucket.
  const std::map<int, engine::LoneList> lone_lists_;
  const DayOutcomes outcomes_;
};

}  // namespace reckon::operations
