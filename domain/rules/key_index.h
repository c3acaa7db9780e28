#pragma once

#include <deque>

#include "domain/rules/loose_records.h"

namespace reckon::rules {

uint64_t KeyFor(std::string_view text, uint64_t seed);
uint64_t KeyFor(uint64_t number, uint64_t seed);

// Finds the records that have a key within some days, in a time that does not depend on how many they are.
class KeyIndex {
 public:
  struct Entry {
    uint64_t key = 0;
    Place place = 0;
    // For the caller.
    uint32_t tag = 0;

    auto operator<=>(const Entry&) const = default;
  };

  KeyIndex() : KeyIndex(std::deque<Entry>()) {}
  // The keys must be hashes.
  explicit KeyIndex(std::deque<Entry> entries);

  // In order of place.
  std::span<const Entry> Find(uint64_t key, Places places) const;

 private:
  size_t SlotOf(uint64_t key) const { return key >> shift_; }
  size_t SignOf(uint64_t key) const { return key >> (shift_ - kMoreBitsInSign); }

  static constexpr int kMoreBitsInSign = 4;

  int shift_;
  std::vector<Entry> entries_;
  // Where the entries of each slot start.
  std::vector<uint32_t> starts_;
  // Small enough for the cache, and tells of most keys that no record has them.
  std::vector<bool> signs_;
};

}  // namespace reckon::rules
