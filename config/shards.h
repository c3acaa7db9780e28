#pragma once

#include <algorithm>
#include <cstdint>

namespace reckon {

// The `shards` of a payment channel that sets none: each day gets as many as its size calls for.
inline constexpr int kShardsBySize = 0;

// `records` counts both sides. Each shard is an activity, which costs as much as matching several thousand records.
constexpr int ShardsFor(int64_t records) {
  constexpr int64_t kRecordsPerShard = 100'000;
  constexpr int64_t kMostShards = 64;
  return static_cast<int>(std::min(1 + records / kRecordsPerShard, kMostShards));
}

}  // namespace reckon
