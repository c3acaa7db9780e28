#include "store/second_level.h"

#include "engine/second_level.h"
#include "store/buckets.h"
#include "store/change_source.h"
#include "store/closes.h"
#include "store/feed.h"
#include "store/groups.h"
#include "store/imports.h"
#include "store/judgements.h"
#include "store/live/rows.h"
#include "store/lone_lists.h"
#include "store/manual_matches.h"
#include "store/rebuilds.h"
#include "store/records/group_source.h"
#include "store/records/read_ahead.h"
#include "store/rule_store.h"
#include "store/sql/batches.h"
#include "store/summary.h"

namespace reckon::store {
namespace {

using engine::Statement;
using mysql::Sql;

Sql These(const Statement& statement, std::span<const int> buckets) {
  return {"batch_id = ? AND bucket IN (?)", statement.batch_id, buckets};
}

class MysqlResultStore final : public engine::ResultStore {
 public:
  MysqlResultStore(Connection& db, Pool& pool, const Channel& channel, std::filesystem::path scratch = {})
      : db_(db), ids_(pool), channel_(channel), lone_lists_(OpenLoneStore(db, channel, std::move(scratch))) {}

  int64_t NewIds(Sequence sequence, int64_t count) override { return ids_.NewIds(sequence, count); }

  int64_t LockChannel() override {
    store::LockChannel(db_, channel_);
    return JudgedPosition(db_, channel_);
  }

  engine::ChannelView ReadView() override { return ReadChannelView(db_, channel_); }

  std::optional<Statement> FindDraft(uint32_t batch_id) override {
    const Batch batch = GetBatch(db_, batch_id);
    return batch.is_draft() ? std::optional(StatementOf(batch)) : std::nullopt;
  }

  std::optional<KindSet> MakeCurrentRevision(const Statement& draft) override {
    RequireNotClosed(db_, channel_, draft.date);
    const auto earlier = CurrentBatch(db_, channel_, draft.date);
    SetCurrentRevision(db_, channel_, draft.date, draft.batch_id);
    AddImportOfStatement(db_, channel_, GetBatch(db_, draft.batch_id), earlier.has_value());
    return earlier ? std::optional(earlier->covered_kinds) : std::nullopt;
  }

  void StoreBucket(const Statement& statement, const engine::MatchedBucket& matched) override {
    StoreBuckets(db_, channel_, statement, std::span(&matched, 1));
  }

  std::vector<int> LockBuckets(const Statement& statement, std::span<const int> buckets) override {
    db_.Column<int>({"SELECT bucket FROM recon_bucket WHERE ? FOR UPDATE", These(statement, buckets)});
    return db_.Column<int>({"SELECT bucket FROM recon_bucket WHERE ? AND NOT fee_rules <=> ?",
                            These(statement, buckets), HashOfFeeRules(channel_, statement.date)});
  }

  void MarkJudged(const Statement& statement, std::span<const int> buckets) override {
    db_.Execute({"UPDATE recon_bucket SET judged = 1 WHERE ?", These(statement, buckets)});
  }

  engine::LoneStore& lone_lists() override { return *lone_lists_; }

  std::vector<engine::GroupPast> LockPasts(std::span<const engine::StoredGroup> groups) override {
    return store::LockPasts(db_, groups);
  }

  std::vector<engine::GroupPlace> Apply(const engine::GroupChanges& changes) override {
    return ApplyGroupChanges(db_, channel_, changes, differences_);
  }

  std::vector<uint32_t> RevisionsOf(ReconDate date) override {
    return db_.Column<uint32_t>(
        {"SELECT id FROM recon_batch WHERE channel_id = ? AND recon_date = ? AND counts IS NOT NULL ORDER BY id DESC",
         channel_.id, date});
  }

  std::vector<engine::GroupPlace> ReviveMatches(Instant since) override {
    return ReviveManualMatches(db_, channel_, since);
  }

  std::vector<engine::GroupPlace> Regroup(const std::function<MatchKey(const Difference&)>& key_of) override {
    return store::Regroup(db_, channel_, key_of);
  }

  Totals ReadOutcomes(const Statement& statement) override {
    return store::ReadOutcomes(db_, channel_, statement.batch_id, statement.date);
  }

  void RecordJudgement(const Statement& statement, int64_t position, const std::string& rule_settings) override {
    UpdateBatch(
        db_, statement.batch_id,
        {"feed_position = ?, algorithm_version = ?, rule_settings = ?", position, kAlgorithmVersion, rule_settings});
  }

  void SetJudgedPosition(int64_t position) override {
    db_.Execute({"UPDATE recon_channel SET judged_position = ? WHERE id = ?", position, channel_.id});
    // This is the last step of every judging.
    differences_.Finish();
  }

 private:
  Connection& db_;
  PooledIds ids_;
  const Channel& channel_;
  DifferenceWriter differences_{db_, channel_};
  const std::unique_ptr<engine::LoneStore> lone_lists_;
};

}  // namespace

engine::JudgementCounts RunSecondLevel(Connection& db, Pool& pool, const Channel& channel,
                                       std::optional<uint32_t> batch_id, const std::function<void()>& keep_going,
                                       const std::filesystem::path& scratch) {
  LockChannel(db, channel);
  RequireNoRebuild(db, channel);
  MysqlResultStore results(db, pool, channel, scratch);
  ReadAhead ahead(pool, channel);
  // Only in a day's run is all input known to be committed. A preview or an undo stores records in this transaction.
  const auto read_ahead = [&](engine::Hashes next) {
    if (batch_id) ahead.Begin(next);
  };
  return engine::RunSecondLevel({*OpenGroupSource(db, channel, &ahead), *OpenChangeSource(db, channel), results,
                                 *OpenRuleStore(db, channel), OpenLiveStore(db, channel).get(), read_ahead},
                                channel.rules, batch_id, keep_going);
}

void BreakRuleMatch(Connection& db, Pool& pool, const Channel& channel, int64_t match_id, std::string_view actor,
                    std::string_view reason) {
  RequireNoRebuild(db, channel);
  db.Execute({"UPDATE recon_rule_match SET state = ?, broken_by = ?, broken_because = ? WHERE id = ?",
              engine::RuleMatchState::kBroken, actor, reason, match_id});
  MysqlResultStore results(db, pool, channel);
  engine::JudgeBrokenMatch({*OpenGroupSource(db, channel), *OpenChangeSource(db, channel), results,
                            *OpenRuleStore(db, channel), OpenLiveStore(db, channel).get()},
                           channel.rules, match_id);
}

engine::CorrectionEffects CorrectResults(Connection& db, Pool& pool, const Channel& channel,
                                         const engine::Correction& correction,
                                         const std::function<void()>& keep_going) {
  // A row of a closed day may be matched with a record of the day beside it, and lose that without any difference.
  std::map<ReconDate, std::pair<Batch, Totals>> closed;
  for (const Close& close : FindCloses(db, channel, engine::kFirstRecordDay, engine::kLastRecordDay)) {
    const auto batch = close.reopened_at ? std::nullopt : CurrentBatch(db, channel, close.date);
    if (batch) closed[close.date] = {*batch, ReadOutcomes(db, channel, *batch)};
  }
  MysqlResultStore results(db, pool, channel);
  auto effects = engine::CorrectResults({*OpenGroupSource(db, channel), *OpenChangeSource(db, channel), results,
                                         *OpenRuleStore(db, channel), OpenLiveStore(db, channel).get()},
                                        channel.rules, correction, keep_going);
  for (const auto& [date, before] : closed) {
    if (ReadOutcomes(db, channel, before.first) != before.second) effects.days.insert(date);
  }
  RequireNoneClosed(db, channel, effects.days);
  return effects;
}

}  // namespace reckon::store
