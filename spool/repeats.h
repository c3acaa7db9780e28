#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "spool/buckets.h"

namespace reckon {

// Finds the ids that come more than once, by their hashes, without keeping those that do not.
class Repeats {
 public:
  explicit Repeats(std::filesystem::path scratch) : hashes_(std::move(scratch), size_t{16} << 20) {}

  void Add(std::string_view id);
  // After the last Add. False if no id repeats.
  bool Find();
  // True for each id that repeats, and very rarely for another.
  bool MayRepeat(std::string_view id) const;

 private:
  void SpreadLatest();

  SpilledBuckets hashes_;
  // Spreading several together lets the waits for memory overlap.
  std::vector<uint64_t> latest_;
  std::vector<uint64_t> repeated_;
};

}  // namespace reckon
