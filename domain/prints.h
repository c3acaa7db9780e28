#pragma once

#include <absl/container/flat_hash_set.h>

#include <bit>
#include <cstring>
#include <string>
#include <vector>

#include "domain/match_key.h"

// A print is a short hash of a key or an order. Millions of them can be stored and compared in a moment, which shows
// where two days may share one. Equal prints only say where to look: the records decide.
namespace reckon {

using Print = uint64_t;
inline constexpr size_t kPrintBytes = 5;

Print PrintOf(std::string_view reference);
Print PrintOf(const MatchKey& key);

// The prints of some records, and the hashes that those are stored under. They are two texts, in the same order, since
// most readers need only the first.
struct PrintList {
  std::string prints;
  std::string hashes;

  void Add(Print print, RefHash hash);
  size_t size() const { return prints.size() / kPrintBytes; }
  bool empty() const { return prints.empty(); }
  Print PrintAt(size_t place) const;
  RefHash HashAt(size_t place) const;
};

inline Print ReadPrint(std::string_view prints, size_t place) {
  static_assert(std::endian::native == std::endian::little && kPrintBytes == sizeof(uint32_t) + 1);
  uint32_t low = 0;
  std::memcpy(&low, prints.data() + place * kPrintBytes, sizeof low);
  return Print{static_cast<uint8_t>(prints[place * kPrintBytes + sizeof low])} << 32 | low;
}

// A set that is quick to say no.
class PrintSet {
 public:
  explicit PrintSet(size_t expected_size);

  // False if it was there already.
  bool Add(Print print);
  bool Contains(Print print) const { return prints_.contains(print); }
  // Those of a PrintList's `prints` that are in the set.
  std::vector<Print> Among(std::string_view prints) const;

 private:
  // One bit for each value of a print's last bits.
  std::vector<uint64_t> bits_;
  absl::flat_hash_set<Print> prints_;
};

}  // namespace reckon
