#include "operations/overview.h"

#include "adapters/config/console_config.h"
#include "operations/approvals.h"
#include "operations/inspection.h"

namespace reckon::operations {
namespace {

using mysql::Connection;
using mysql::Row;
using mysql::Sql;
using Glances = std::map<ReconDate, DayGlance>;

void Count(DayGlance& day, Side side, Outcome outcome, int64_t count) {
  if (outcome == Outcome::kSuspended) day.suspended += count;
  if (side != Side::kChannel) return;
  day.statement_records += count;
  if (outcome == Outcome::kMatched) day.matched += count;
  if (outcome == Outcome::kNoMatchNeeded) day.needing_no_match += count;
}

void ReadOutcomeCounts(Connection& db, const Sql& days, Glances& glances) {
  db.Query({"SELECT STRAIGHT_JOIN recon_date, side, outcome, NULL, SUM(record_count) FROM recon_batch b"
            " JOIN recon_bucket_total t ON t.batch_id = b.id WHERE ? AND counts = 1 GROUP BY 1, 2, 3 UNION ALL"
            " SELECT recon_date, side, to_outcome, from_outcome, SUM(record_count) FROM recon_group_move WHERE ?"
            " AND (to_outcome <> 'DIFFERENCE' OR from_outcome <> 'LEFT_OVER') GROUP BY 1, 2, 3, 4",
            days, days},
           [&](Row& row) {
             DayGlance& day = glances.at(row.Next<ReconDate>());
             Side side{};
             Outcome to{};
             std::optional<Outcome> from;
             int64_t count = 0;
             row.Read(side, to, from, count);
             Count(day, side, to, count);
             if (from) Count(day, side, *from, -count);
           });
}

// A scheduled day is due at run_at on the day after, whether or not anything has started it.
bool BillIsDue(const ChannelConfig& config, const DayGlance& day, Instant now) {
  const absl::TimeZone zone = day.channel->rules.zone;
  if (day.batch) return SpanOf(day.date, zone).end <= now;
  return config.run_at_minute &&
         absl::ToUnixMillis(absl::FromCivil(absl::CivilMinute(day.date + 1) + *config.run_at_minute, zone)) <=
             ToUnixMillis(now);
}

void Explain(Connection& db, const ChannelConfig& config, Instant now, DayGlance& day) {
  DayStatus status{day.date};
  if (day.batch) status.batches = {*day.batch};
  if (day.batch && !day.batch->summed_up()) status.tasks = store::TasksOf(db, day.batch->id);
  // Of the outcomes, a remark needs only whether there are any.
  status.outcomes[{Side::kChannel, Currency(), Outcome::kMatched}].count = day.statement_records;
  day.remark = status.Remark();
  const bool came = day.reconciled || std::ranges::any_of(status.tasks, [](const store::Task& task) {
                      return task.key.stage == store::Stage::kProbe && task.state == store::TaskState::kSucceeded;
                    });
  day.bill_missing = !came && BillIsDue(config, day, now);
}

void ReadOpenDifferences(Connection& db, const ConsoleConfig& settings, const Sql& visible, Overview& overview,
                         std::optional<int64_t>& oldest_id) {
  const Instant now = db.Now();
  Sql band("0");
  for (const int days : std::span(kAgeBands).subspan(1)) band.Add(" + (opened_at <= ?)", now - std::chrono::days(days));
  Sql overdue_before("CASE risk");
  for (const auto name : NamesOf(Risk{}))
    overdue_before.Add(" WHEN ? THEN opened_at < ?", name, now - settings.ReviewWithin(FromName<Risk>(name)));
  db.Query({"SELECT risk, currency, ?, COUNT(*), SUM(? END), SUM(at_risk_minor), MIN(id) FROM recon_diff"
            " FORCE INDEX (by_state) WHERE status IN (?) AND ? GROUP BY 1, 2, 3",
            band, overdue_before, store::OpenStatuses(), visible},
           [&](Row& row) {
             const auto risk = static_cast<size_t>(row.Next<Risk>());
             int64_t& at_risk = overview.at_risk_minor[row.Next<Currency>()];
             int64_t& of_age = overview.ageing.at(row.Next<size_t>()).at(risk);
             const auto count = row.Next<int64_t>();
             of_age += count;
             overview.open.at(risk) += count;
             overview.overdue.at(risk) += row.Next<int64_t>();
             at_risk = CheckedAdd(at_risk, row.Next<int64_t>());
             oldest_id = std::min(oldest_id.value_or(INT64_MAX), row.Next<int64_t>());
           });
}

void ReadTrend(Connection& db, const Sql& visible, ReconDate from, ReconDate to, Overview& overview) {
  db.Query({"SELECT recon_date, COUNT(*), SUM(status NOT IN ('FIXED', 'IGNORED')) FROM recon_diff FORCE INDEX (by_day)"
            " WHERE recon_date BETWEEN ? AND ? AND ? GROUP BY recon_date",
            from, to, visible},
           [&](Row& row) {
             Overview::Day& day = overview.trend[row.Next<ReconDate>()];
             row.Read(day.differences, day.open);
           });
  db.Query({"SELECT STRAIGHT_JOIN recon_date, COUNT(*) FROM (SELECT DISTINCT diff_id FROM recon_repair_record"
            " WHERE recon_date BETWEEN ? AND ? AND state = 'APPLIED' AND requested_by = ?) r"
            " JOIN recon_diff d ON d.id = r.diff_id WHERE recon_date BETWEEN ? AND ? AND ? GROUP BY recon_date",
            from, to, kSystemActor, from, to, visible},
           [&](Row& row) {
             Overview::Day& day = overview.trend[row.Next<ReconDate>()];
             row.Read(day.repaired);
           });
}

}  // namespace

ReconDate LastDayToShow(Resources& resources, const Channels& channels) {
  const auto db = resources.pool().Get();
  if (channels.empty()) return DateOf(db->Now(), absl::UTCTimeZone()) - 1;
  ReconDate last_run = ReconDate::min();
  ReconDate yesterday = ReconDate::min();
  for (const store::Channel* channel : channels) {
    yesterday = std::max(yesterday, DateOf(db->Now(), channel->rules.zone) - 1);
    last_run = std::max(last_run, store::LastDayRun(*db, *channel).value_or(channel->rules.start_date));
  }
  return std::max(last_run, std::min(yesterday, last_run + 7));
}

std::vector<DayGlance> GlanceAtDays(Resources& resources, const store::Channel& channel, ReconDate from, ReconDate to) {
  from = std::max(from, channel.rules.start_date);
  Glances glances;
  for (ReconDate date = from; date <= to; ++date) glances[date] = {&channel, date};
  const Sql days("channel_id = ? AND recon_date BETWEEN ? AND ?", channel.id, from, to);
  const auto db = resources.pool().Get();
  db->ReadSnapshot([&] {
    for (store::Batch& batch : store::BatchesOfDays(*db, channel, from, to)) {
      DayGlance& day = glances.at(batch.date);
      day.reconciled |= batch.counts.value_or(false);
      day.batch = std::move(batch);
    }
    ReadOutcomeCounts(*db, days, glances);
    db->Query({"SELECT recon_date, COUNT(*), SUM(risk = 'P0') FROM recon_diff FORCE INDEX (by_state)"
               " WHERE status IN (?) AND ? GROUP BY recon_date",
               store::OpenStatuses(), days},
              [&](Row& row) {
                DayGlance& day = glances.at(row.Next<ReconDate>());
                row.Read(day.open_differences, day.open_p0);
              });
    const Instant now = db->Now();
    for (auto& [date, day] : glances) Explain(*db, resources.config().Channel(channel.name), now, day);
  });
  return mysql::Pluck(glances, &Glances::value_type::second);
}

Overview MakeOverview(Resources& resources, const Caller& caller, const Channels& channels, ReconDate from,
                      ReconDate to) {
  Overview overview;
  for (ReconDate date = from; date <= to; ++date) overview.trend[date];
  for (const store::Channel* channel : caller.SeesWholeChannels() ? channels : Channels()) {
    for (const DayGlance& day :
         overview.calendar.emplace_back(channel, GlanceAtDays(resources, *channel, from, to)).second) {
      overview.trend[day.date].statement_records += day.statement_records - day.needing_no_match;
      overview.trend[day.date].matched += day.matched;
    }
  }
  const Sql visible = Within(channels, caller);
  const auto db = resources.pool().Get();
  // Looking at requests retires those that no longer stand.
  FindApprovals(resources, *db, caller, "state = 'PENDING'");
  std::optional<int64_t> oldest_id;
  db->ReadSnapshot([&] {
    ReadTrend(*db, visible, from, to, overview);
    ReadOpenDifferences(*db, *resources.config().console, visible, overview, oldest_id);
    overview.pending_approvals =
        *db->Scalar<int64_t>({"SELECT COUNT(*) FROM recon_approval WHERE state = 'PENDING' AND ?", visible});
  });
  if (oldest_id) overview.oldest_open = LoadDifference(resources, caller, *oldest_id);
  return overview;
}

}  // namespace reckon::operations
