#pragma once

#include <absl/container/flat_hash_set.h>

#include <deque>
#include <functional>
#include <mutex>

#include "domain/groups.h"
#include "domain/rules/pool.h"

namespace reckon::engine {

// Both levels of a run, for one day's records that are not stored, as those of `diff` and `verify` are not.
// First note every record, then match each at the first level, and then judge what is left.
class FileMatcher {
 public:
  // The hashes of the keyless records of one file. Each thread that reads needs its own.
  class Keyless {
   public:
    void Note(const MatchKey& key) {
      if (key.keyless && !key.reference.empty()) hashes_.insert(HashReference(key.reference));
    }
    // Returns the hash that the record is stored under.
    RefHash Note(const RecordView& record, const KeyRules& rules) {
      const MatchKey key = KeyOf(record, rules);
      Note(key);
      return HashReference(key.reference);
    }

   private:
    friend class FileMatcher;
    absl::flat_hash_set<RefHash> hashes_;
  };

  using SettledVisitor = std::function<void(Members, const Verdict&)>;

  explicit FileMatcher(const MatchRules& rules) : rules_(rules) {}

  void Add(Keyless keyless) { keyless_.hashes_.merge(keyless.hashes_); }
  // A record of another day, which may belong with some of this day's.
  void AddNeighbour(const RecordView& record);

  // For whole keys, in the order of their `hashes`. It adds to `totals`, and shows `settled` the records that will
  // be in no group, if these are given. Thread-safe.
  void MatchAtFirstLevel(std::span<const RefHash> hashes, std::span<const RecordView> records, Totals* totals = nullptr,
                         const SettledVisitor& settled = {});
  // In place of the first level, for each record of a key that has too many to unpack at once. Thread-safe.
  void LeaveOver(const RecordView& record);
  // Judges a few thousand records at a time, so a group and its members last only for their visit. Their text lasts
  // as long as this object. Each call gives the same groups in the same order.
  void ForEachGroup(const Completeness& completeness, const std::function<void(Group&)>& visit) const;

 private:
  bool MayGainMembers(Members slice) const;
  void Keep(const RecordView& record);

  const MatchRules& rules_;
  Keyless keyless_;
  absl::flat_hash_set<RefHash> neighbours_;
  std::mutex mutex_;
  RecordPool to_judge_;
  // Of each record of `to_judge_`.
  std::deque<RefHash> hashes_;
};

// What the first level makes of one member of a group, on the member's own day.
Outcome FirstLevelOutcomeOf(const RecordView& member, const Group& group, const MatchRules& rules);

}  // namespace reckon::engine
