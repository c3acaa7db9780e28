#include "store/result_metrics.h"

#include "adapters/mysql/connection.h"
#include "store/differences.h"
#include "store/sql/suspensions.h"

namespace reckon::store {

using mysql::Row;

namespace {

Backlog ReadBacklog(Connection& db, const mysql::Sql& count_and_oldest) {
  Backlog backlog;
  db.Query(count_and_oldest, [&](Row& row) { row.Read(backlog.count, backlog.oldest); });
  return backlog;
}

}  // namespace

std::map<DiffType, int64_t> CountDifferencesEverOpened(Connection& db, const Channel& channel) {
  std::map<DiffType, int64_t> opened;
  db.Query({"SELECT type, opened FROM recon_diff_count WHERE channel_id = ?", channel.id},
           [&](Row& row) { row.Read(opened[row.Next<DiffType>()]); });
  return opened;
}

std::vector<OpenDifferenceSum> SumOpenDifferences(Connection& db, const Channel& channel) {
  std::vector<OpenDifferenceSum> sums;
  db.Query({"SELECT type, status, currency, COUNT(*), SUM(at_risk_minor), MIN(opened_at) FROM recon_diff"
            " FORCE INDEX (by_status) WHERE channel_id = ? AND status IN (?) GROUP BY 1, 2, 3",
            channel.id, OpenStatuses()},
           [&](Row& row) {
             OpenDifferenceSum& sum = sums.emplace_back();
             std::string at_risk;
             row.Read(sum.type, sum.status, sum.currency, sum.count, at_risk, sum.first_opened_at);
             sum.at_risk_minor = std::stod(at_risk);
           });
  return sums;
}

std::vector<TenantCount> CountP0OpenedSince(Connection& db, const Channel& channel, Instant since) {
  std::vector<TenantCount> counts;
  db.Query({"SELECT tenant, COUNT(*) FROM recon_diff FORCE INDEX (by_opening)"
            " WHERE channel_id = ? AND risk = 'P0' AND opened_at > ? GROUP BY 1 ORDER BY 2 DESC, 1",
            channel.id, since},
           [&](Row& row) {
             auto& [tenant, count] = counts.emplace_back();
             row.Read(tenant, count);
           });
  return counts;
}

Backlog SuspensionBacklog(Connection& db, const Channel& channel) {
  return ReadBacklog(db, {"SELECT COALESCE(SUM(record_count), 0), MIN(occurred_at) FROM ? s WHERE channel_id = ?",
                          SuspensionCounts(), channel.id});
}

Backlog RepairBacklog(Connection& db, const Channel& channel) {
  return ReadBacklog(
      db, {"SELECT COUNT(*), MIN(created_at) FROM recon_repair_record WHERE channel_id = ? AND state = 'PENDING'",
           channel.id});
}

Backlog EventBacklog(Connection& db) {
  Backlog backlog;
  int64_t oldest_id = 0;
  db.Query(
      "SELECT COUNT(*), COALESCE(MIN(id), 0) FROM"
      " (SELECT id FROM outbox_event WHERE next_try_at IS NOT NULL ORDER BY next_try_at LIMIT 100000) e",
      [&](Row& row) { row.Read(backlog.count, oldest_id); });
  backlog.oldest = db.Scalar<Instant>({"SELECT created_at FROM outbox_event WHERE id = ?", oldest_id});
  return backlog;
}

int64_t CountRepairsEndedSince(Connection& db, const Channel& channel, engine::RepairState outcome, Instant since) {
  return *db.Scalar<int64_t>(
      {"SELECT COUNT(*) FROM recon_repair_record WHERE channel_id = ? AND state = ? AND finished_at > ?", channel.id,
       outcome, since});
}

std::optional<ReconDate> FirstPayoutDue(Connection& db, const Channel& channel) {
  return db.Scalar<ReconDate>(
      {"SELECT MIN(due_on) FROM recon_payout WHERE channel_id = ? AND state = 'AWAITED'", channel.id});
}

}  // namespace reckon::store
