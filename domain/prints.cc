#include "domain/prints.h"

#include <xxhash.h>

namespace reckon {
namespace {

constexpr Print kPrintMask = (Print{1} << 8 * kPrintBytes) - 1;
// Then one look in 32 gets past the bits, at most.
constexpr size_t kPrintsPerWord = 2;

}  // namespace

Print PrintOf(std::string_view reference) { return XXH3_64bits(reference.data(), reference.size()) & kPrintMask; }

Print PrintOf(const MatchKey& key) {
  auto hash = static_cast<uint64_t>(key.kind);
  for (const auto text : {key.reference, key.account, key.order}) {
    hash = XXH3_64bits_withSeed(text.data(), text.size(), hash);
  }
  return hash & kPrintMask;
}

void PrintList::Add(Print print, RefHash hash) {
  prints.append(reinterpret_cast<const char*>(&print), kPrintBytes);
  hashes.append(reinterpret_cast<const char*>(&hash), sizeof hash);
}

Print PrintList::PrintAt(size_t place) const { return ReadPrint(prints, place); }

RefHash PrintList::HashAt(size_t place) const {
  RefHash hash = 0;
  std::memcpy(&hash, hashes.data() + place * sizeof hash, sizeof hash);
  return hash;
}

PrintSet::PrintSet(size_t expected_size) : bits_(std::bit_ceil(expected_size / kPrintsPerWord + 1)) {
  prints_.reserve(expected_size);
}

bool PrintSet::Add(Print print) {
  bits_[print / 64 & (bits_.size() - 1)] |= uint64_t{1} << print % 64;
  return prints_.insert(print).second;
}

std::vector<Print> PrintSet::Among(std::string_view prints) const {
  // The first pass has no branch, so that the processor can fetch many bits at once.
  std::vector<Print> found(prints.size() / kPrintBytes);
  const size_t last_word = bits_.size() - 1;
  size_t count = 0;
  for (size_t place = 0; place < found.size(); ++place) {
    const Print print = ReadPrint(prints, place);
    found[count] = print;
    count += bits_[print / 64 & last_word] >> print % 64 & 1;
  }
  found.resize(count);
  std::erase_if(found, [this](Print print) { return !Contains(print); });
  return found;
}

}  // namespace reckon
