#include "engine/repeated_keys.h"

#include <algorithm>

namespace reckon::engine {
namespace {

// Few queries for a small day, and little memory for a large one.
constexpr size_t kBucketsAtOnce = 32;

struct BucketKeys {
  explicit BucketKeys(PrintList list) : keys(std::move(list)), prints(keys.size()) {
    for (size_t place = 0; place < keys.size(); ++place) prints.Add(keys.PrintAt(place));
  }

  PrintList keys;
  PrintSet prints;
  absl::flat_hash_set<Print> repeated;
};

void FindAmong(ChangeSource& source, const Statement& statement, std::span<const uint32_t> other_batches,
               std::span<const int> buckets, std::vector<RefHash>& found) {
  std::map<int, BucketKeys> own;
  std::vector<int> with_keys;
  for (auto& [bucket, keys] : source.MatchedKeysIn(statement, buckets)) {
    own.emplace(bucket, std::move(keys));
    with_keys.push_back(bucket);
  }
  if (own.empty()) return;
  source.ScanMatchedKeys(other_batches, with_keys, [&](int bucket, std::string_view prints) {
    BucketKeys& same = own.at(bucket);
    for (const Print print : same.prints.Among(prints)) same.repeated.insert(print);
  });
  for (const auto& [bucket, mine] : own) {
    if (mine.repeated.empty()) continue;
    for (size_t place = 0; place < mine.keys.size(); ++place) {
      if (mine.repeated.contains(mine.keys.PrintAt(place))) found.push_back(mine.keys.HashAt(place));
    }
  }
}

}  // namespace

std::vector<RefHash> FindRepeatedKeys(ChangeSource& source, const ChannelView& view, int lookback_days,
                                      const Statement& statement, std::span<const int> buckets) {
  std::vector<uint32_t> other_batches;
  const auto end = view.statements.upper_bound(statement.date + lookback_days);
  for (auto day = view.statements.lower_bound(statement.date - lookback_days); day != end; ++day) {
    if (day->first != statement.date) other_batches.push_back(day->second.batch_id);
  }
  if (other_batches.empty()) return {};
  std::vector<RefHash> found;
  for (size_t at = 0; at < buckets.size(); at += kBucketsAtOnce) {
    FindAmong(source, statement, other_batches, buckets.subspan(at, std::min(kBucketsAtOnce, buckets.size() - at)),
              found);
  }
  return found;
}

}  // namespace reckon::engine
