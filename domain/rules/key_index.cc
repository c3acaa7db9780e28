#include "domain/rules/key_index.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>

namespace reckon::rules {

uint64_t KeyFor(std::string_view text, uint64_t seed) { return XXH3_64bits_withSeed(text.data(), text.size(), seed); }

uint64_t KeyFor(uint64_t number, uint64_t seed) { return XXH3_64bits_withSeed(&number, sizeof number, seed); }

KeyIndex::KeyIndex(std::deque<Entry> entries)
    : shift_(std::countl_zero(uint64_t{entries.size() / 4 | 1})),
      entries_(entries.size()),
      starts_(SlotOf(~uint64_t{0}) + 2),
      signs_(SignOf(~uint64_t{0}) + 1) {
  for (const Entry& entry : entries) {
    ++starts_[SlotOf(entry.key)];
    signs_[SignOf(entry.key)] = true;
  }
  for (size_t slot = 1; slot < starts_.size(); ++slot) starts_[slot] += starts_[slot - 1];
  for (; !entries.empty(); entries.pop_back()) entries_[--starts_[SlotOf(entries.back().key)]] = entries.back();
  for (size_t slot = 1; slot < starts_.size(); ++slot)
    std::sort(entries_.begin() + starts_[slot - 1], entries_.begin() + starts_[slot]);
}

std::span<const KeyIndex::Entry> KeyIndex::Find(uint64_t key, Places places) const {
  if (!signs_[SignOf(key)]) return {};
  const auto end = entries_.begin() + starts_[SlotOf(key) + 1];
  const auto first = std::lower_bound(entries_.begin() + starts_[SlotOf(key)], end, Entry{key, places.begin});
  return {first, std::lower_bound(first, end, Entry{key, places.end})};
}

}  // namespace reckon::rules
