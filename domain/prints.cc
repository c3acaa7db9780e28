#include "domain/prints.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <utility>

#include "domain/invariant.h"

namespace reckon {
namespace {

constexpr Print kPrintMask = (Print{1} << 40) - 1;
// Then one look in 32 gets past the bits, at most.
constexpr size_t kPrintsPerWord = 2;

using Step = uint32_t;
constexpr Step kWholePrintFollows = std::numeric_limits<Step>::max();
static_assert(std::endian::native == std::endian::little);

template <class Number>
void Put(Number number, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

template <class Number>
Number Take(std::string_view& bytes) {
  if (bytes.size() < sizeof(Number)) throw BrokenInvariant("stored prints are whole");
  Number number = 0;
  bytes.copy(reinterpret_cast<char*>(&number), sizeof number);
  bytes.remove_prefix(sizeof number);
  return number;
}

template <class Visit>
void ForEachPacked(std::string_view bytes, Visit visit) {
  for (Print print = 0; !bytes.empty();) {
    const auto step = Take<Step>(bytes);
    print = step == kWholePrintFollows ? Take<Print>(bytes) : print + step;
    visit(print);
  }
}

}  // namespace

Print PrintOf(std::string_view reference) { return XXH3_64bits(reference.data(), reference.size()) & kPrintMask; }

Print PrintOf(const MatchKey& key) {
  auto hash = static_cast<uint64_t>(key.kind);
  for (const auto text : {key.reference, key.account, key.order}) {
    hash = XXH3_64bits_withSeed(text.data(), text.size(), hash);
  }
  return hash & kPrintMask;
}

void PrintList::Add(const PackedPrints& packed) {
  std::string_view hashes = packed.hashes;
  ForEachPacked(packed.prints, [&](Print print) { Add(print, Take<RefHash>(hashes)); });
}

PackedPrints PrintList::Pack() const {
  auto sorted = entries_;
  std::ranges::sort(sorted, {}, &std::pair<Print, RefHash>::first);
  PackedPrints packed;
  Print last = 0;
  for (const auto& [print, hash] : sorted) {
    const Print step = print - std::exchange(last, print);
    Put(static_cast<Step>(std::min<Print>(step, kWholePrintFollows)), packed.prints);
    if (step >= kWholePrintFollows) Put(print, packed.prints);
    Put(hash, packed.hashes);
  }
  return packed;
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
  std::vector<Print> found(prints.size() / sizeof(Step));
  const size_t last_word = bits_.size() - 1;
  size_t count = 0;
  ForEachPacked(prints, [&](Print print) {
    found[count] = print;
    count += bits_[print / 64 & last_word] >> print % 64 & 1;
  });
  found.resize(count);
  std::erase_if(found, [this](Print print) { return !Contains(print); });
  return found;
}

}  // namespace reckon
