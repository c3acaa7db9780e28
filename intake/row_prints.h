#pragma once

#include <utility>
#include <vector>

#include "domain/first_level.h"
#include "store/batches.h"

namespace reckon {

// Stands for a day's rows, whatever their file and order, in 16 bytes a row.
class RowPrints {
 public:
  static RowPrints OfRevision(store::Connection& db, const store::Channel& channel, const store::Batch& revision,
                              const std::function<void()>& keep_going);

  void Add(const RecordView& row);
  int64_t size() const { return std::ssize(prints_); }
  // A row with the kind and references of an earlier one has changed, if anything else about it differs.
  RevisionChanges ChangesSince(RowPrints earlier) &&;

 private:
  // Hashes of which row it is, and of what it says.
  std::vector<std::pair<uint64_t, uint64_t>> prints_;
};

inline bool ChangesNothing(const RevisionChanges& changes) {
  return changes.added == 0 && changes.removed == 0 && changes.changed == 0;
}

}  // namespace reckon
