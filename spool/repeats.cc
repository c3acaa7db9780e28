#include "spool/repeats.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>

#include "adapters/system/parallel.h"

namespace reckon {
namespace {

uint64_t HashOfId(std::string_view id) { return absl::Hash<absl::string_view>()({id.data(), id.size()}); }

absl::flat_hash_set<uint64_t> RepeatedIn(const std::vector<std::string_view>& blocks) {
  absl::flat_hash_set<uint64_t> seen(blocks.size() * SpilledBuckets::kBlockBytes / sizeof(uint64_t) * 2);
  absl::flat_hash_set<uint64_t> again;
  for (std::string_view block : blocks) {
    for (uint64_t hash = 0; !block.empty(); block.remove_prefix(sizeof hash)) {
      std::memcpy(&hash, block.data(), sizeof hash);
      if (!seen.insert(hash).second) again.insert(hash);
    }
  }
  return again;
}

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
  std::atomic<int> next = 0;
  std::mutex adding;
  RepeatInParallel(2, [&] {
    const int bucket = next++;
    if (bucket >= kBucketCount) return false;
    std::string buffer;
    const auto again = RepeatedIn(hashes_.Read(bucket, buffer));
    const std::scoped_lock lock(adding);
    repeated_.insert(repeated_.end(), again.begin(), again.end());
    return true;
  });
  std::ranges::sort(repeated_);
  return !repeated_.empty();
}

bool Repeats::MayRepeat(std::string_view id) const { return std::ranges::binary_search(repeated_, HashOfId(id)); }

}  // namespace reckon
