#include "engine/lone_list.h"

#include <algorithm>
#include <utility>

namespace reckon::engine {

const LoneRecord* LoneList::Find(RefHash hash) const {
  const auto found = std::ranges::lower_bound(records, hash, {}, &LoneRecord::hash);
  return found != records.end() && found->hash == hash ? &*found : nullptr;
}

LoneRecord* LoneList::Find(RefHash hash) {
  const LoneRecord* found = std::as_const(*this).Find(hash);
  return found != nullptr ? &records[found - records.data()] : nullptr;
}

SplitLeftOver SplitOffLoneRecords(const MatchedBucket& matched) {
  SplitLeftOver split;
  auto next = matched.lone.begin();
  for (const auto& [hash, other_hash] : matched.left_over) {
    if (next != matched.lone.end() && *next == hash) {
      split.lone.records.push_back({*next++, other_hash});
    } else {
      split.others.emplace_back(hash, other_hash);
    }
  }
  return split;
}

bool IsFullOfLoneRecords(const MatchedBucket& matched) {
  constexpr int64_t kFewest = 8;
  // Looking one hash up in a day costs about as much as reading this many in order.
  constexpr int64_t kReadsPerLookup = 8;
  int64_t records = 0;
  for (const auto& [key, tally] : matched.totals) records += tally.count;
  const int64_t lone = std::ssize(matched.lone);
  return lone >= kFewest && lone * kReadsPerLookup >= records;
}

}  // namespace reckon::engine
