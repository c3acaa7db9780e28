#include "store/overview.h"

#include "adapters/mysql/connection.h"
#include "store/differences.h"
#include "store/sql/visibility.h"

namespace reckon::store {
namespace {

using mysql::Row;
using mysql::Sql;
using Days = std::map<ReconDate, DayCounts>;

// Risk and type come before the channel and the day in by_state. Listing all their values lets the server seek to the
// days that are asked for.
Sql OpenDifferences(const Sql& condition) {
  return {"recon_diff FORCE INDEX (by_state) WHERE status IN (?) AND risk IN (?) AND type IN (?) AND ?", OpenStatuses(),
          NamesOf(Risk{}), NamesOf(DiffType{}), condition};
}

void ReadFirstLevel(Connection& db, uint32_t batch_id, DayCounts& day) {
  db.Query({"SELECT SUM(record_count), SUM(IF(outcome = 'MATCHED', record_count, 0)),"
            " SUM(IF(outcome = 'NO_MATCH_NEEDED', record_count, 0)) FROM recon_bucket_total"
            " WHERE batch_id = ? AND side = 'channel' HAVING COUNT(*) > 0",
            batch_id},
           [&](Row& row) { row.Read(day.statement_records, day.matched, day.needing_no_match); });
}

void Count(DayCounts& day, Side side, Outcome outcome, int64_t count) {
  if (outcome == Outcome::kSuspended) day.suspended += count;
  if (side == Side::kChannel && outcome == Outcome::kMatched) day.matched += count;
  if (side == Side::kChannel && outcome == Outcome::kNoMatchNeeded) day.needing_no_match += count;
}

// Most moves turn a left-over record into a difference, which changes no count here. The condition lists the other
// moves, so that the server skips that part of the index.
void AddSecondLevel(Connection& db, const Channel& channel, Days& days) {
  const std::array counted = {Outcome::kMatched, Outcome::kSuspended, Outcome::kNoMatchNeeded};
  db.Query({"SELECT recon_date, side, to_outcome, from_outcome, SUM(record_count) FROM recon_group_move"
            " WHERE channel_id = ? AND recon_date IN (?) AND (to_outcome IN (?)"
            " OR to_outcome IN ('DIFFERENCE', 'LEFT_OVER') AND from_outcome IN (?)) GROUP BY 1, 2, 3, 4",
            channel.id, Pluck(days, &Days::value_type::first), counted, counted},
           [&](Row& row) {
             DayCounts& day = days.at(row.Next<ReconDate>());
             Side side{};
             Outcome to{};
             Outcome from{};
             int64_t count = 0;
             row.Read(side, to, from, count);
             Count(day, side, to, count);
             Count(day, side, from, -count);
           });
}

}  // namespace

Days CountDays(Connection& db, const Channel& channel, ReconDate from, ReconDate to,
               const std::vector<Batch>& batches) {
  Days days;
  for (ReconDate date = from; date <= to; ++date) days[date] = {};
  for (const Batch& batch : batches) {
    if (batch.is_current()) ReadFirstLevel(db, batch.id, days.at(batch.date));
  }
  AddSecondLevel(db, channel, days);
  db.Query({"SELECT recon_date, COUNT(*), SUM(risk = 'P0') FROM ? GROUP BY recon_date",
            OpenDifferences({"channel_id = ? AND recon_date BETWEEN ? AND ?", channel.id, from, to})},
           [&](Row& row) {
             DayCounts& day = days.at(row.Next<ReconDate>());
             row.Read(day.open_differences, day.open_p0);
           });
  return days;
}

std::map<ReconDate, DifferenceCounts> CountDifferencesByDay(Connection& db, const Visibility& scope, ReconDate from,
                                                            ReconDate to) {
  std::map<ReconDate, DifferenceCounts> counts;
  const auto count = [&](int64_t DifferenceCounts::* figure, const Sql& rows) {
    db.Query({"SELECT recon_date, COUNT(*) FROM ? GROUP BY recon_date", rows}, [&](Row& row) {
      DifferenceCounts& day = counts[row.Next<ReconDate>()];
      row.Read(day.*figure);
    });
  };
  const Sql days("recon_date BETWEEN ? AND ?", from, to);
  const Sql shown("? AND ?", days, Within(scope));
  count(&DifferenceCounts::differences,
        {"recon_diff FORCE INDEX (by_day) WHERE ? AND status <> ?", shown, DiffStatus::kVoid});
  count(&DifferenceCounts::open, OpenDifferences(shown));
  count(&DifferenceCounts::repaired,
        {"(SELECT DISTINCT diff_id FROM recon_repair_record WHERE ? AND state = 'APPLIED' AND requested_by = ?) r"
         " STRAIGHT_JOIN recon_diff d ON d.id = r.diff_id WHERE ?",
         days, kSystemActor, shown});
  return counts;
}

std::vector<AgedDifferences> SumOpenDifferencesByAge(Connection& db, const Visibility& scope, const AgeLimits& limits) {
  Sql band("0");
  for (const Instant border : limits.band_borders) band.Add(" + (opened_at <= ?)", border);
  Sql is_overdue("CASE risk");
  for (const auto& [risk, before] : limits.overdue_if_opened_before)
    is_overdue.Add(" WHEN ? THEN opened_at < ?", risk, before);
  is_overdue.Add(" END");
  std::vector<AgedDifferences> sums;
  db.Query({"SELECT risk, currency, ?, COUNT(*), SUM(?), SUM(at_risk_minor), MIN(id) FROM recon_diff"
            " FORCE INDEX (by_state) WHERE status IN (?) AND ? GROUP BY 1, 2, 3",
            band, is_overdue, OpenStatuses(), Within(scope)},
           [&](Row& row) {
             AgedDifferences& sum = sums.emplace_back();
             row.Read(sum.risk, sum.currency, sum.band, sum.count, sum.overdue, sum.at_risk_minor, sum.oldest_id);
           });
  return sums;
}

int64_t CountPendingApprovals(Connection& db, const Visibility& scope) {
  return *db.Scalar<int64_t>({"SELECT COUNT(*) FROM recon_approval WHERE state = 'PENDING' AND ?", Within(scope)});
}

}  // namespace reckon::store
