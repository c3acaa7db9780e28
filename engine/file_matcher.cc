#include "engine/file_matcher.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <tuple>

#include "domain/first_level.h"

namespace reckon::engine {
namespace {

// Hashes whose records may end up in one group, because a keyless record joins a key by its other reference.
class JoinedHashes {
 public:
  void Join(RefHash a, RefHash b) {
    const auto [least, other] = std::minmax({LeastOf(a), LeastOf(b)});
    if (least != other) lesser_[other] = least;
  }

  RefHash LeastOf(RefHash hash) {
    for (auto step = lesser_.find(hash); step != lesser_.end(); step = lesser_.find(hash)) {
      // Halves the way for the next time.
      if (const auto next = lesser_.find(step->second); next != lesser_.end()) step->second = next->second;
      hash = step->second;
    }
    return hash;
  }

 private:
  absl::flat_hash_map<RefHash, RefHash> lesser_;
};

}  // namespace

void FileMatcher::Keep(const RecordView& record) {
  to_judge_.Add(record);
  hashes_.push_back(HashOf(record, rules_.keys));
}

void FileMatcher::AddNeighbour(const RecordView& record) {
  neighbours_.insert(keyless_.Note(record, rules_.keys));
  Keep(record);
}

// A pair that is clean within its day needs a second look if a record of another day, or a keyless one, may join it.
bool FileMatcher::MayGainMembers(Members slice) const {
  if (!neighbours_.empty() && neighbours_.contains(HashOf(*slice.front(), rules_.keys))) return true;
  return !keyless_.hashes_.empty() && std::ranges::any_of(slice, [this](const RecordView* record) {
    return keyless_.hashes_.contains(HashReference(OtherReference(*record, rules_.keys)));
  });
}

void FileMatcher::MatchAtFirstLevel(std::span<const RefHash> hashes, std::span<const RecordView> records,
                                    Totals* totals, const SettledVisitor& settled) {
  ForEachKeyInOrder(hashes, records, rules_.keys, [&](Members slice) {
    const Verdict verdict = JudgeAtFirstLevel(slice, rules_);
    if (totals != nullptr) CountOutcomes(slice, verdict, *totals);
    if (verdict.outcome != Outcome::kLeftOver && !MayGainMembers(slice)) {
      if (settled) settled(slice, verdict);
      return;
    }
    const std::scoped_lock lock(mutex_);
    for (const RecordView* record : slice) Keep(*record);
  });
}

void FileMatcher::LeaveOver(const RecordView& record) {
  const std::scoped_lock lock(mutex_);
  Keep(record);
}

void FileMatcher::ForEachGroup(const Completeness& completeness, const std::function<void(Group&)>& visit) const {
  constexpr size_t kBatchRecords = 2048;
  JoinedHashes joined;
  for (RecordPool::Index i = 0; i < to_judge_.size() && !keyless_.hashes_.empty(); ++i) {
    const RefHash other = HashReference(OtherReference(to_judge_[i], rules_.keys));
    if (other != hashes_[i] && keyless_.hashes_.contains(other)) joined.Join(hashes_[i], other);
  }
  std::vector<std::tuple<RefHash, RefHash, RecordPool::Index>> order;
  order.reserve(to_judge_.size());
  for (RecordPool::Index i = 0; i < to_judge_.size(); ++i)
    order.emplace_back(joined.LeastOf(hashes_[i]), hashes_[i], i);
  std::ranges::sort(order);

  std::vector<RecordView> batch;
  for (size_t first = 0, end = 0; first < order.size(); first = end) {
    end = std::min(first + kBatchRecords, order.size());
    while (end < order.size() && std::get<0>(order[end]) == std::get<0>(order[end - 1])) ++end;
    // Growing step by step would, for a moment, take half as much memory again.
    batch.reserve(end - first);
    for (size_t i = first; i < end; ++i) batch.push_back(to_judge_[std::get<2>(order[i])]);
    for (Group& group : JudgeGroups(batch, rules_, completeness)) visit(group);
    batch.clear();
  }
}

Outcome FirstLevelOutcomeOf(const RecordView& member, const Group& group, const MatchRules& rules) {
  std::vector<const RecordView*> slice;
  for (const RecordView* other : group.members) {
    if (other->date == member.date && KeyOf(*other, rules.keys) == KeyOf(member, rules.keys)) slice.push_back(other);
  }
  return JudgeAtFirstLevel(slice, rules).OutcomeOf(member);
}

}  // namespace reckon::engine
