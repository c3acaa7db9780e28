#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "engine/version_store.h"

namespace reckon::engine {

// A live feed that gives a version again, under another mapping, does not contradict itself: the new reading counts.
class OtherReadings {
 public:
  OtherReadings(VersionTable& store, const Delivery& delivery) : store_(store), delivery_(delivery) {}

  // The plan in which such stored versions give way. None if that leaves a conflict.
  std::optional<VersionPlan> Overrule(const RecordHistory& history, std::span<const RecordVersion> incoming,
                                      const VersionArrival& arrival);

 private:
  bool WasReadOtherwise(uint32_t import_id);

  VersionTable& store_;
  const Delivery& delivery_;
  std::map<uint32_t, bool> read_otherwise_;
};

}  // namespace reckon::engine
