#include "store/overview.h"

#include "adapters/mysql/connection.h"
#include "store/differences.h"
#include "store/sql/count_rows.h"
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

// Grouped in the order of by_state, so that the server counts as it reads and needs no temporary table. A day is
// therefore visited several times.
void CountOpenByDay(Connection& db, const Sql& condition, const std::function<void(ReconDate, Risk, int64_t)>& visit) {
  db.Query({"SELECT recon_date, risk, COUNT(*) FROM ? GROUP BY status, risk, type, channel_id, recon_date",
            OpenDifferences(condition)},
           [&](Row& row) {
             const auto date = row.Next<ReconDate>();
             const auto risk = row.Next<Risk>();
             visit(date, risk, row.Next<int64_t>());
           });
}

void ReadFirstLevel(Connection& db, uint32_t batch_id, DayCounts& day) {
  const auto sum = [](const Sql& which) { return Sql("SUM(IF(?, record_count, 0))", which); };
  db.Query(
      {"SELECT ?, ?, ?, ?, ? FROM recon_bucket_total WHERE batch_id = ? HAVING COUNT(*) > 0", sum("side = 'channel'"),
       sum("side = 'channel' AND outcome = 'MATCHED'"), sum("side = 'channel' AND outcome = 'NO_MATCH_NEEDED'"),
       sum("side = 'internal'"), sum("outcome = 'SUSPENDED'"), batch_id},
      [&](Row& row) {
        row.Read(day.statement_records, day.matched, day.needing_no_match, day.internal_records, day.suspended);
      });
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

Days CountRecordsOfDays(Connection& db, const Channel& channel, const std::vector<ReconDate>& dates,
                        const std::vector<Batch>& batches) {
  Days days;
  for (const ReconDate date : dates) days[date] = {};
  for (const Batch& batch : batches) {
    if (batch.is_current() && days.contains(batch.date)) ReadFirstLevel(db, batch.id, days.at(batch.date));
  }
  AddSecondLevel(db, channel, days);
  return days;
}

void AddOpenDifferencesOfDays(Connection& db, const Channel& channel, Days& days) {
  const auto add = [&](ReconDate date, Risk risk, int64_t count) {
    const auto day = days.find(date);
    if (day == days.end()) return;
    day->second.open_differences += count;
    if (risk == Risk::kP0) day->second.open_p0 += count;
  };
  // The days of a filtered list may lie far apart, with many differences between them.
  constexpr int kWidestGap = 3;
  for (auto day = days.begin(); day != days.end();) {
    const ReconDate first = day->first;
    ReconDate last = first;
    for (; day != days.end() && day->first - last <= kWidestGap; ++day) last = day->first;
    CountOpenByDay(db, {"channel_id = ? AND recon_date BETWEEN ? AND ?", channel.id, first, last}, add);
  }
}

bool HasAtLeastDifferences(Connection& db, const Channels& channels, ReconDate from, ReconDate to, int64_t count) {
  const Sql within = Within(Visibility{channels});
  const Sql open("recon_diff FORCE INDEX (by_status) WHERE ? AND status IN (?)", within, OpenStatuses());
  const Sql of_days("recon_diff FORCE INDEX (by_date) WHERE ? AND recon_date BETWEEN ? AND ?", within, from, to);
  return CountRows(db, open, count).count == count || CountRows(db, of_days, count).count == count;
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
  CountOpenByDay(db, shown, [&](ReconDate date, Risk, int64_t open) { counts[date].open += open; });
  count(&DifferenceCounts::repaired,
        {"(SELECT DISTINCT diff_id FROM recon_repair_record WHERE ? AND state = 'APPLIED' AND requested_by = ?) r"
         " STRAIGHT_JOIN recon_diff d ON d.id = r.diff_id WHERE ?",
         days, kSystemActor, shown});
  return counts;
}

std::vector<AgedDifferences> SumOpenDifferencesByAge(Connection& db, const Visibility& scope, const AgeLimits& limits,
                                                     ReconDate from, ReconDate to) {
  Sql band("0");
  for (const Instant border : limits.band_borders) band.Add(" + (opened_at <= ?)", border);
  Sql is_overdue("CASE risk");
  for (const auto& [risk, before] : limits.overdue_if_opened_before)
    is_overdue.Add(" WHEN ? THEN opened_at < ?", risk, before);
  is_overdue.Add(" END");
  std::vector<AgedDifferences> sums;
  db.Query({"SELECT risk, currency, ?, COUNT(*), SUM(?), SUM(at_risk_minor), MIN(id), SUM(recon_date < ?),"
            " SUM(recon_date > ?) FROM recon_diff FORCE INDEX (by_state) WHERE status IN (?) AND ? GROUP BY 1, 2, 3",
            band, is_overdue, from, to, OpenStatuses(), Within(scope)},
           [&](Row& row) {
             AgedDifferences& sum = sums.emplace_back();
             row.Read(sum.risk, sum.currency, sum.band, sum.count, sum.overdue, sum.at_risk_minor, sum.oldest_id,
                      sum.before, sum.after);
           });
  return sums;
}

int64_t CountPendingApprovals(Connection& db, const Visibility& scope) {
  return *db.Scalar<int64_t>({"SELECT COUNT(*) FROM recon_approval WHERE state = 'PENDING' AND ?", Within(scope)});
}

}  // namespace reckon::store
