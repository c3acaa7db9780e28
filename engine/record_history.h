#pragma once

#include <map>
#include <span>

#include "engine/delivery.h"

namespace reckon::engine {

// Where a version is stored. `flow_no` numbers a channel's versions in the order in which they came.
struct VersionPlace {
  int64_t flow_no = 0;
  RefHash hash = 0;
  bool keyless = false;
  uint32_t file_id = 0;
  // The file that ended its source's word. Zero while that is in force.
  uint32_t withdrawn_by = 0;
  // Where it repeats an earlier version that became current again: the file that led to that.
  uint32_t restored_by = 0;
};

// The versions of one payment_id, oldest first.
struct RecordHistory {
  std::vector<StoredVersion> versions;
  // One for each version.
  std::vector<VersionPlace> places;
  std::optional<size_t> current;

  void Append(const StoredVersion& version, const VersionPlace& place) {
    if (version.was_current) current = versions.size();
    versions.push_back(version);
    places.push_back(place);
  }

  // Null if the record does not exist at present.
  const StoredVersion* Existing() const {
    return current && !versions[*current].deleted ? &versions[*current] : nullptr;
  }
};

using RecordHistories = std::map<std::string, RecordHistory, std::less<>>;

// By the id of its file.
using ReadDeliveries = std::function<std::map<uint32_t, Delivery>(std::span<const uint32_t> file_ids)>;

// Fills in how the delivery that brought each version compares with the one that arrives.
void CompareWith(const Delivery& arriving, RecordHistories& histories, const ReadDeliveries& read_deliveries);

}  // namespace reckon::engine
