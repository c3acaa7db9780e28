#include "store/rechecks.h"

#include "adapters/mysql/connection.h"
#include "store/sql/batches.h"
#include "store/sql/days.h"

namespace reckon::store {

std::vector<Batch> BatchesToRecheck(Connection& db, const Channel& channel, Instant since) {
  // A cancel marks the task under way as failed too, but that says nothing against the statement.
  const mysql::Sql first_was_refused(
      "counts IS NULL AND state = 'FAILED' AND error <> 'cancelled' AND NOT EXISTS(SELECT 1 FROM recon_batch c"
      " WHERE c.channel_id = recon_batch.channel_id AND c.recon_date = recon_batch.recon_date AND c.counts = 1) AND "
      "EXISTS("
      "SELECT 1 FROM recon_task t WHERE t.batch_id = recon_batch.id AND t.stage IN ('download', 'parse')"
      " AND t.state = 'FAILED' AND t.started_at > ?)",
      since);
  return FindBatches(db,
                     {"channel_id = ? AND (counts = 1 AND created_at > ? OR ?)", channel.id, since, first_was_refused});
}

std::vector<Batch> WithdrawnBatches(Connection& db, const Channel& channel, ReconDate date) {
  return FindBatches(db, {"? AND state = ?", IsDay(channel, date), BatchState::kWithdrawn});
}

void SetLookProblem(Connection& db, const Channel& channel, ReconDate date, const std::optional<std::string>& problem) {
  db.Execute({"UPDATE recon_day SET look_problem = ? WHERE ?", problem, IsDay(channel, date)});
}

std::map<ReconDate, std::string> LookProblems(Connection& db, const Channel& channel, ReconDate from, ReconDate to) {
  std::map<ReconDate, std::string> problems;
  db.Query({"SELECT recon_date, look_problem FROM recon_day WHERE channel_id = ? AND recon_date BETWEEN ? AND ?"
            " AND look_problem IS NOT NULL",
            channel.id, from, to},
           [&](mysql::Row& row) { row.Read(problems[row.Next<ReconDate>()]); });
  return problems;
}

int64_t CountLookProblems(Connection& db, const Channel& channel) {
  return *db.Scalar<int64_t>({"SELECT COUNT(look_problem) FROM recon_day WHERE channel_id = ?", channel.id});
}

std::string TriedContent(Connection& db, const Channel& channel, ReconDate date) {
  return db.Scalar<std::string>({"SELECT tried_content FROM recon_day WHERE ?", IsDay(channel, date)}).value_or("");
}

void SetTriedContent(Connection& db, const Channel& channel, ReconDate date, const std::string& content) {
  db.Execute({"UPDATE recon_day SET tried_content = ? WHERE ?", content, IsDay(channel, date)});
}

}  // namespace reckon::store
