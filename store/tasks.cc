#include "store/tasks.h"

#include <algorithm>

#include "adapters/files/digest.h"
#include "adapters/mysql/connection.h"

namespace reckon::store {
namespace {

using mysql::Sql;

void Reset(Connection& db, uint32_t batch_id, const Sql& which) {
  db.Execute(
      {"UPDATE recon_task SET state = 'PENDING', fence = '', detail = NULL, next_try_at = NULL, waits_until = NULL"
       " WHERE batch_id = ? AND (?)",
       batch_id, which});
}

}  // namespace

std::vector<Task> TasksOf(Connection& db, uint32_t batch_id) {
  std::vector<Task> tasks;
  db.Query({"SELECT batch_id, stage, shard, state, attempts, detail, started_at, finished_at, next_try_at,"
            " IF(state IN ('WAITING', 'RUNNING'), waits_until, NULL) FROM recon_task WHERE batch_id = ?",
            batch_id},
           [&](mysql::Row& row) {
             Task& t = tasks.emplace_back();
             row.Read(t.key.batch_id, t.key.stage, t.key.shard, t.state, t.attempts, t.detail, t.started_at,
                      t.finished_at, t.next_try_at, t.waits_until);
           });
  std::ranges::sort(tasks, {}, [](const Task& task) { return std::pair(task.key.stage, task.key.shard); });
  return tasks;
}

bool HasSucceeded(Connection& db, TaskKey key) {
  return db.Exists({"SELECT 1 FROM recon_task WHERE batch_id = ? AND stage = ? AND shard = ? AND state = 'SUCCEEDED'",
                    key.batch_id, key.stage, key.shard});
}

void ResetTasksFrom(Connection& db, uint32_t batch_id, Stage stage, std::optional<int> shard) {
  constexpr auto kStages = NamesOf(Stage{});
  const auto later = std::span(kStages).subspan(static_cast<size_t>(stage) + 1);
  Reset(db, batch_id, {"stage IN (?) OR stage = ? AND shard = COALESCE(?, shard)", later, stage, shard});
}

void ResetTask(Connection& db, uint32_t batch_id, Stage stage) { Reset(db, batch_id, {"stage = ?", stage}); }

bool HasFailed(Connection& db, TaskKey key) {
  return db.Exists({"SELECT 1 FROM recon_task WHERE batch_id = ? AND stage = ? AND shard = ? AND state = 'FAILED'",
                    key.batch_id, key.stage, key.shard});
}

void PassOnFetchTasks(Connection& db, uint32_t draft_id, uint32_t revision_id) {
  for (const Task& task : TasksOf(db, draft_id)) {
    if (task.key.stage > Stage::kDownload) continue;
    db.Execute(
        {"UPDATE recon_task SET attempts = attempts + ?, detail = ?, started_at = ?, finished_at = ?"
         " WHERE batch_id = ? AND stage = ?",
         task.attempts, task.detail, task.started_at, task.finished_at, revision_id, task.key.stage});
  }
}

void MarkSucceeded(Connection& db, TaskKey key, std::string_view detail) {
  db.Execute(
      {"REPLACE INTO recon_task (batch_id, stage, shard, state, attempts, fence, detail, started_at, finished_at)"
       " VALUES (?, ?, ?, 'SUCCEEDED', 1, '', ?, NOW(3), NOW(3))",
       key.batch_id, key.stage, key.shard, detail});
}

void FailUnfinishedTasks(Connection& db, uint32_t batch_id, std::string_view cause) {
  db.Execute(
      {"UPDATE recon_task SET state = 'FAILED', fence = '', detail = ?, next_try_at = NULL, finished_at = NOW(3)"
       " WHERE batch_id = ? AND state IN ('RUNNING', 'WAITING', 'RETRYING')",
       cause, batch_id});
}

Sql TaskAttempt::IsLatest() const {
  return {"batch_id = ? AND stage = ? AND shard = ? AND fence = ?", key_.batch_id, key_.stage, key_.shard, fence_};
}

// No transaction spans these statements, so an attempt that freezes between them holds nobody up.
TaskAttempt::TaskAttempt(Connection& db, TaskKey key, AttemptTime began) : key_(key), fence_(RandomHex()) {
  const int64_t order = began.time_since_epoch().count();
  const Sql task("batch_id = ? AND stage = ? AND shard = ?", key.batch_id, key.stage, key.shard);
  const Sql batch("recon_batch WHERE id = ?", key.batch_id);
  const auto day_was_taken_over = [&] {
    // Compared as a pair, the columns would not be looked up, and every day's row would be read and waited for.
    return db.Scalar<int64_t>({"SELECT fence FROM recon_day WHERE channel_id = (SELECT channel_id FROM ?)"
                               " AND recon_date = (SELECT recon_date FROM ?) LOCK IN SHARE MODE",
                               batch, batch}) > order;
  };
  if (day_was_taken_over()) throw FencedOff();
  db.Execute(
      {"INSERT INTO recon_task (batch_id, stage, shard, state, attempts, fence, started_at)"
       " VALUES (?, ?, ?, 'PENDING', 0, '', NOW(3)) ON DUPLICATE KEY UPDATE attempts = attempts",
       key.batch_id, key.stage, key.shard});
  const Sql take(
      "UPDATE recon_task SET state = 'RUNNING', attempts = attempts + 1, fence = ?, began = ?,"
      " started_at = NOW(3), finished_at = NULL, next_try_at = NULL"
      " WHERE ? AND began < ? AND (state <> 'SUCCEEDED' OR stage = ?)",
      fence_, order, task, order, Stage::kProbe);
  if (db.Execute(take) != 1) throw FencedOff();
  if (!day_was_taken_over()) return;
  db.Execute({"UPDATE recon_task SET state = 'PENDING', fence = '' WHERE ?", IsLatest()});
  throw FencedOff();
}

bool TaskAttempt::HasEarlierStageSucceeded(Connection& db, int shard_count) const {
  const auto earlier = static_cast<Stage>(static_cast<int>(key_.stage) - 1);
  return db.Scalar<int>({"SELECT COUNT(*) FROM recon_task WHERE batch_id = ? AND stage = ? AND state = 'SUCCEEDED'",
                         key_.batch_id, earlier}) == (earlier == Stage::kMatch ? shard_count : 1);
}

void TaskAttempt::CheckFence(Connection& db) const {
  if (!db.Scalar<int>({"SELECT 1 FROM recon_task WHERE ? LOCK IN SHARE MODE", IsLatest()})) throw FencedOff();
}

void TaskAttempt::Succeed(Connection& db, std::string_view detail) const {
  const Sql update("UPDATE recon_task SET state = 'SUCCEEDED', fence = '', detail = ?, finished_at = NOW(3) WHERE ?",
                   detail, IsLatest());
  if (db.Execute(update) != 1) throw FencedOff();
}

void TaskAttempt::Stop(Connection& db, TaskState state, std::string_view detail, std::optional<Duration> next_try_in,
                       std::optional<Instant> waits_until) const {
  const auto next_try = next_try_in ? std::optional(db.Now() + *next_try_in) : std::nullopt;
  db.Execute(
      {"UPDATE recon_task SET state = ?, detail = ?, finished_at = NOW(3), next_try_at = ?, waits_until = ? WHERE ?",
       state, detail, next_try, waits_until, IsLatest()});
}

}  // namespace reckon::store
