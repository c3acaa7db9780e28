#pragma once

#include <absl/container/flat_hash_set.h>

#include <string>
#include <vector>

#include "domain/match_key.h"

// A print is a short hash of a key or an order. Millions of them can be stored and compared in a moment, which shows
// where two days may share one. Equal prints only say where to look: the records decide.
namespace reckon {

// Of 40 bits.
using Print = uint64_t;

Print PrintOf(std::string_view reference);
Print PrintOf(const MatchKey& key);

// As they are stored. These are two texts, in the same order, since most readers need only the first.
struct PackedPrints {
  std::string prints;
  std::string hashes;
};

// The prints of some records, and the hashes that those are stored under.
class PrintList {
 public:
  void Add(Print print, RefHash hash) { entries_.emplace_back(print, hash); }
  void Add(const PackedPrints& packed);
  size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }
  Print PrintAt(size_t place) const { return entries_[place].first; }
  RefHash HashAt(size_t place) const { return entries_[place].second; }

  // In order, each print as its distance from the one before. In a long list that takes four bytes.
  PackedPrints Pack() const;

 private:
  std::vector<std::pair<Print, RefHash>> entries_;
};

// A set that is quick to say no.
class PrintSet {
 public:
  explicit PrintSet(size_t expected_size);

  // False if it was there already.
  bool Add(Print print);
  bool Contains(Print print) const { return prints_.contains(print); }
  // Those of the packed `prints` that are in the set.
  std::vector<Print> Among(std::string_view prints) const;

 private:
  // One bit for each value of a print's last bits.
  std::vector<uint64_t> bits_;
  absl::flat_hash_set<Print> prints_;
};

}  // namespace reckon
