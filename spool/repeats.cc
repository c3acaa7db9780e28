#include "spool/repeats.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cstring>

namespace reckon {
namespace {

uint64_t HashOfId(std::string_view id) { return absl::Hash<absl::string_view>()({id.data(), id.size()}); }

}  // namespace

void Repeats::Add(std::string_view id) {
  constexpr size_t kSpreadTogether = 128;
  latest_.push_back(HashOfId(id));
  if (latest_.size() == kSpreadTogether) SpreadLatest();
}

void Repeats::SpreadLatest() {
  for (const uint64_t hash : latest_) {
    const int bucket = BucketOf(static_cast<RefHash>(hash >> 32));
    char* const place = hashes_.Reserve(bucket, sizeof hash);
    std::memcpy(place, &hash, sizeof hash);
    hashes_.Commit(bucket, place + sizeof hash);
    __builtin_prefetch(place + 64, 1);
  }
  latest_.clear();
}

bool Repeats::Find() {
  SpreadLatest();
  std::string buffer;
  for (int bucket = 0; bucket < kBucketCount; ++bucket) {
    const auto blocks = hashes_.Read(bucket, buffer);
    absl::flat_hash_set<uint64_t> seen(blocks.size() * SpilledBuckets::kBlockBytes / sizeof(uint64_t) * 2);
    absl::flat_hash_set<uint64_t> again;
    for (std::string_view block : blocks) {
      for (uint64_t hash = 0; !block.empty(); block.remove_prefix(sizeof hash)) {
        std::memcpy(&hash, block.data(), sizeof hash);
        if (!seen.insert(hash).second) again.insert(hash);
      }
    }
    repeated_.insert(repeated_.end(), again.begin(), again.end());
  }
  std::ranges::sort(repeated_);
  return !repeated_.empty();
}

bool Repeats::MayRepeat(std::string_view id) const { return std::ranges::binary_search(repeated_, HashOfId(id)); }

}  // namespace reckon
