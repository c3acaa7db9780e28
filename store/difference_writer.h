#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "domain/review_tally.h"
#include "store/channels.h"

namespace reckon::store {

// Stores the steps that differences take in one transaction, each with its audit row, and announces those that now need
// people. Call Finish before the transaction ends.
class DifferenceWriter {
 public:
  // `announced_before` is from earlier transactions of the same piece of work.
  DifferenceWriter(Connection& db, const Channel& channel, AnnouncedCounts announced_before = {})
      : db_(db), channel_(channel), tally_(std::move(announced_before)) {}

  // The transaction must hold the rows' locks, and have read them under those locks.
  void Write(std::span<const DiffChange> changes);
  // Quicker, for steps that leave the finding as it is.
  void WriteProgress(std::span<const DiffChange> changes);

  // Stores the events that stand for many.
  void Finish();

 private:
  void Report(std::span<const DiffChange> changes);

  Connection& db_;
  const Channel& channel_;
  ReviewTally tally_;
};

// For work that takes many transactions, such as a repair pass: they share kMostAnnouncedSingly. Thread-safe.
class SharedAnnouncements {
 public:
  // As TryChanges in store/differences.h.
  std::vector<DiffChange> TryChanges(Connection& db, const Channel& channel, std::vector<DiffChange> changes);

 private:
  std::mutex mutex_;
  AnnouncedCounts announced_;
};

}  // namespace reckon::store
