#include "operations/day_glances.h"

#include "operations/inspection.h"
#include "operations/record_caveats.h"
#include "store/rechecks.h"

namespace reckon::operations {
namespace {

using store::Connection;
using Glances = std::map<ReconDate, DayGlance*>;

std::string RemarkOn(Connection& db, const DayGlance& day, const std::string& look_problem,
                     const RecordCaveats& caveats) {
  DayStatus status{
      .date = day.date, .look_problem = look_problem, .record_caveat = caveats.RemarkOn(day.date, day.suspended)};
  if (day.batch) status.batches = {*day.batch};
  if (day.batch && !day.batch->summed_up()) status.tasks = store::TasksOf(db, day.batch->id);
  // A remark asks only whether the day has any rows, so one count stands in for all its outcomes.
  status.outcomes[{Side::kChannel, Currency(), Outcome::kMatched}].count = day.statement_records;
  return status.Remark();
}

void FillIn(Connection& db, const store::Channel& channel, const Glances& days, OpenDifferences open) {
  const ReconDate from = days.begin()->first;
  const ReconDate to = days.rbegin()->first;
  auto batches = store::BatchesOfDays(db, channel, from, to);
  auto counts = store::CountRecordsOfDays(db, channel, Pluck(days, &Glances::value_type::first), batches);
  if (open == OpenDifferences::kCounted) store::AddOpenDifferencesOfDays(db, channel, counts);
  for (store::Batch& batch : batches) {
    if (!days.contains(batch.date)) continue;
    DayGlance& day = *days.at(batch.date);
    day.reconciled |= batch.is_current();
    day.batch = std::move(batch);
  }
  auto look_problems = store::LookProblems(db, channel, from, to);
  const RecordCaveats caveats(db, channel, from, to);
  for (const auto& [date, day] : days) {
    static_cast<store::DayCounts&>(*day) = counts.at(date);
    day->remark = RemarkOn(db, *day, look_problems[date], caveats);
  }
}

}  // namespace

std::vector<DayGlance> GlanceAt(Resources& resources, std::span<const DayStanding> days, OpenDifferences open) {
  auto glances = Pluck(days, [](const DayStanding& day) { return DayGlance{day}; });
  std::map<const store::Channel*, Glances> by_channel;
  for (DayGlance& day : glances) by_channel[day.channel][day.date] = &day;
  const auto db = resources.pool().Get();
  store::ReadSnapshot(*db, [&] {
    for (const auto& [channel, of_channel] : by_channel) FillIn(*db, *channel, of_channel, open);
  });
  return glances;
}

std::vector<DayGlance> GlanceAtDays(Resources& resources, const store::Channel& channel, ReconDate from, ReconDate to,
                                    OpenDifferences open) {
  return GlanceAt(resources, StandingsOfDays(resources, channel, std::max(from, channel.rules.start_date), to), open);
}

}  // namespace reckon::operations
