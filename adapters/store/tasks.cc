#include "adapters/store/tasks.h"

#include <algorithm>

#include "adapters/files/digest.h"

namespace reckon::store {
namespace {

using mysql::Sql;

[[noreturn]] void ThrowFencedOff() { throw std::runtime_error("a later attempt has taken this task over"); }

void Reset(Connection& db, uint32_t batch_id, const Sql& which) {
  db.Execute(
      {"UPDATE recon_task SET state = 'PENDING', fence = '', detail = NULL, next_try_at = NULL"
       " WHERE batch_id = ? AND (?)",
       batch_id, which});
}

}  // namespace

std::vector<Task> TasksOf(Connection& db, uint32_t batch_id) {
  std::vector<Task> tasks;
  db.Query({"SELECT batch_id, stage, shard, state, attempts, detail, started_at, finished_at, next_try_at"
            " FROM recon_task WHERE batch_id = ?",
            batch_id},
           [&](mysql::Row& row) {
             Task& t = tasks.emplace_back();
             row.Read(t.key.batch_id, t.key.stage, t.key.shard, t.state, t.attempts, t.detail, t.started_at,
                      t.finished_at, t.next_try_at);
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

void FailUnfinishedTasks(Connection& db, uint32_t batch_id, std::string_view cause) {
  db.Execute(
      {"UPDATE recon_task SET state = 'FAILED', fence = '', detail = ?, next_try_at = NULL, finished_at = NOW(3)"
       " WHERE batch_id = ? AND state IN ('RUNNING', 'WAITING', 'RETRYING')",
       cause, batch_id});
}

TaskAttempt::TaskAttempt(Connection& db, TaskKey key) {
  const std::string fence = RandomHex();
  db.Execute(
      {"INSERT INTO recon_task (batch_id, stage, shard, state, attempts, fence, started_at)"
       " VALUES (?, ?, ?, 'RUNNING', 1, ?, NOW(3)) ON DUPLICATE KEY UPDATE state = 'RUNNING',"
       " attempts = attempts + 1, fence = ?, started_at = NOW(3), finished_at = NULL, next_try_at = NULL",
       key.batch_id, key.stage, key.shard, fence, fence});
  is_latest_ = {"batch_id = ? AND stage = ? AND shard = ? AND fence = ?", key.batch_id, key.stage, key.shard, fence};
}

void TaskAttempt::CheckFence(Connection& db) const {
  if (!db.Scalar<int>({"SELECT 1 FROM recon_task WHERE ? LOCK IN SHARE MODE", is_latest_})) ThrowFencedOff();
}

void TaskAttempt::Succeed(Connection& db, std::string_view detail) const {
  const Sql update("UPDATE recon_task SET state = 'SUCCEEDED', fence = '', detail = ?, finished_at = NOW(3) WHERE ?",
                   detail, is_latest_);
  if (db.Execute(update) != 1) ThrowFencedOff();
}

void TaskAttempt::Stop(Connection& db, TaskState state, std::string_view detail,
                       std::optional<Duration> next_try_in) const {
  const auto next_try = next_try_in ? std::optional(db.Now() + *next_try_in) : std::nullopt;
  db.Execute({"UPDATE recon_task SET state = ?, detail = ?, finished_at = NOW(3), next_try_at = ? WHERE ?", state,
              detail, next_try, is_latest_});
}

}  // namespace reckon::store
