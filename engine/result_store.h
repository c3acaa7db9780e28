#pragma once

#include "engine/buckets.h"
#include "engine/group_changes.h"

namespace reckon::engine {

class LoneStore;

// One channel's results, within one transaction. Locks last until that ends.
class ResultStore : public IdSource {
 public:
  // Returns the feed position that the results stand for.
  virtual int64_t LockChannel() = 0;
  virtual ChannelView ReadView() = 0;

  // Empty unless the batch is a draft.
  virtual std::optional<Statement> FindDraft(uint32_t batch_id) = 0;
  // Returns the kinds that the revision covered which it replaces, if any. Throws InputRefused if the day is closed.
  virtual std::optional<KindSet> MakeCurrentRevision(const Statement& draft) = 0;

  // Replaces what was stored for the bucket, and leaves it unjudged.
  virtual void StoreBucket(const Statement& statement, const MatchedBucket& matched) = 0;
  // Keeps out any shard that is being run again. Returns those that were matched under other fee settings.
  virtual std::vector<int> LockBuckets(const Statement& statement, std::span<const int> buckets) = 0;
  virtual void MarkJudged(const Statement& statement, std::span<const int> buckets) = 0;

  virtual LoneStore& lone_lists() = 0;

  // One for each of the groups, which come in order of id. It locks their differences.
  virtual std::vector<GroupPast> LockPasts(std::span<const StoredGroup> groups) = 0;
  // Returns where the other halves of `changes.judgements.lapsed_matches` are.
  virtual std::vector<GroupPlace> Apply(const GroupChanges& changes) = 0;

  // The batches that have ever been current for the day, or could be after a rebuild. The latest comes first.
  virtual std::vector<uint32_t> RevisionsOf(ReconDate date) = 0;
  // Lets the matches by hand stand again that have lapsed since then. Returns where their halves are.
  virtual std::vector<GroupPlace> ReviveMatches(Instant since) = 0;
  // Deletes all links, and the groups that never had a difference. Each other one takes the key that `key_of` gives
  // for its last difference. Returns where those are now.
  virtual std::vector<GroupPlace> Regroup(const std::function<MatchKey(const Difference&)>& key_of) = 0;

  // The first level's totals, as the moves of stored groups have changed them.
  virtual Totals ReadOutcomes(const Statement& statement) = 0;
  virtual void RecordJudgement(const Statement& statement, int64_t position, const std::string& rule_settings) = 0;
  virtual void SetJudgedPosition(int64_t position) = 0;
};

}  // namespace reckon::engine
