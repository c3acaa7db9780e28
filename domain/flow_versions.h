#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "domain/record.h"

namespace reckon {

// What decides between two versions of one of the merchant's records.
struct FlowVersion {
  std::optional<int64_t> version;
  Kind kind = Kind::kPayment;
  bool settled = false;
  bool deleted = false;
  uint64_t content = 0;
};

// Covers everything that the merchant said, and not where it was read.
uint64_t ContentHash(const RecordView& record);

inline FlowVersion VersionOf(const RecordView& record, bool deleted) {
  return {record.version, record.kind, record.settled(), deleted, deleted ? 0 : ContentHash(record)};
}

// Two versions that cannot both be true. `index` is that of the incoming one.
struct VersionConflict {
  size_t index;
  const char* cause;
};

struct VersionPlan {
  // The incoming versions to keep, by index.
  std::vector<size_t> keep;
  // Set if one of those becomes the current version.
  std::optional<size_t> current;
  // These are neither kept nor made current.
  std::vector<VersionConflict> conflicts;
};

// Decides what arriving versions of one payment_id change. `current` is one of `stored`, or null if there is none.
VersionPlan PlanVersions(std::span<const FlowVersion> stored, const FlowVersion* current,
                         std::span<const FlowVersion> incoming);

}  // namespace reckon
