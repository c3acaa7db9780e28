#include "store/pruning.h"

#include "adapters/mysql/connection.h"
#include "domain/invariant.h"
#include "store/differences.h"
#include "store/sql/batches.h"
#include "store/sql/suspensions.h"

namespace reckon::store {
namespace {

using mysql::Row;
using mysql::Sql;

// The condition is on the row `t` of `table`, and on its channel `c`.
std::vector<ChannelDay> FirstDays(Connection& db, const Sql& table, const Sql& condition, ReconDate first,
                                  ReconDate last) {
  std::vector<ChannelDay> days;
  db.Query({"SELECT c.name, MIN(t.recon_date) FROM recon_channel c JOIN ? t ON t.channel_id = c.id"
            " WHERE t.recon_date BETWEEN ? AND ? AND (?) GROUP BY c.name ORDER BY c.name",
            table, first, last, condition},
           [&](Row& row) {
             ChannelDay& day = days.emplace_back();
             row.Read(day.channel, day.date);
           });
  return days;
}

}  // namespace

std::vector<std::string> StoredChannelNames(Connection& db) {
  return db.Column<std::string>("SELECT name FROM recon_channel WHERE state <> 'REMOVED'");
}

std::pair<ReconDate, ReconDate> DaysReachedByGroupsOf(Connection& db, absl::CivilMonth month) {
  ReconDate first(month);
  ReconDate last = ReconDate(month + 1) - 1;
  const auto reach_of = [&](const Sql& table) {
    return Sql(
        "SELECT COALESCE(MIN(g.first_date), ?), COALESCE(MAX(g.last_date), ?) FROM recon_channel c"
        " JOIN ? g ON g.channel_id = c.id WHERE g.last_date >= ? AND g.first_date <= ?",
        first, last, table, first, last);
  };
  db.Query({"? UNION ALL ?", reach_of("recon_group"), reach_of("recon_rule_match")}, [&](Row& row) {
    first = std::min(first, row.Next<ReconDate>());
    last = std::max(last, row.Next<ReconDate>());
  });
  return {first, last};
}

std::vector<ReconDate> DaysWithBatches(Connection& db, const std::string& channel, ReconDate first, ReconDate last) {
  return db.Column<ReconDate>(
      {"SELECT b.recon_date FROM recon_channel c JOIN recon_batch b"
       " ON b.channel_id = c.id WHERE c.name = ? AND b.recon_date BETWEEN ? AND ? AND ?",
       channel, first, last, IsPartOfItsDay("b.state")});
}

std::vector<ChannelDay> FirstDaysWith(Connection& db, Unfinished what, ReconDate first, ReconDate last) {
  const auto look_in = [&](const Sql& table, const Sql& condition) {
    return FirstDays(db, table, condition, first, last);
  };
  switch (what) {
    case Unfinished::kDifference: return look_in("recon_diff", {"t.status IN (?)", OpenStatuses()});
    case Unfinished::kSuspension: return look_in(SuspensionCounts(), "TRUE");
    case Unfinished::kRepair: return look_in("recon_repair_record", "t.state = 'PENDING'");
    case Unfinished::kRun:
      return look_in("recon_batch",
                     "t.counts IS NULL OR t.counts = 1 AND NOT EXISTS(SELECT 1 FROM recon_task k"
                     " WHERE k.batch_id = t.id AND k.stage = 'summary' AND k.state = 'SUCCEEDED')");
    case Unfinished::kJudging: return look_in("recon_feed_change", "t.position > c.judged_position");
  }
  throw BrokenInvariant("every kind of unfinished work has its query");
}

std::vector<ChannelDay> FirstDaysWithRecordsAndNoRun(Connection& db, ReconDate first, ReconDate last,
                                                     const std::vector<std::string>& except_channels) {
  const Sql not_run(
      "COALESCE(c.name NOT IN (?), TRUE) AND COALESCE((SELECT MIN(b.recon_date) <= t.recon_date"
      " AND NOT MAX(b.recon_date = t.recon_date AND ?) FROM recon_batch b WHERE b.channel_id = c.id), TRUE)",
      except_channels, IsPartOfItsDay("b.state"));
  return FirstDays(db, "recon_feed_change", not_run, first, last);
}

}  // namespace reckon::store
