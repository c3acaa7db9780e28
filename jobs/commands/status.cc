#include "jobs/commands/commands.h"
#include "jobs/session.h"
#include "jobs/views.h"

namespace reckon::jobs {
namespace {

constexpr int kMonthDays = 31;

// The month up to yesterday. If runs stopped long ago, it ends a week after the last, to show where they stopped.
DayRange RecentDays(Resources& resources, const std::vector<std::string>& channels) {
  ReconDate last_run = ReconDate::min();
  ReconDate yesterday = ReconDate::min();
  for (const std::string& name : channels) {
    const store::Channel& channel = resources.Channel(name);
    const auto db = resources.pool().Get();
    yesterday = std::max(yesterday, DateOf(db->Now(), channel.rules.zone) - 1);
    last_run = std::max(last_run, store::LastDayRun(*db, channel).value_or(channel.rules.start_date));
  }
  const ReconDate to = std::max(last_run, std::min(yesterday, last_run + 7));
  return {to - (kMonthDays - 1), to};
}

Exit Status(const Invocation& call) {
  const auto resources = OpenDatabase(call);
  const auto channels = ChosenChannels(call, resources->config());
  const auto month = call.Month("--month");
  DayRange otherwise = month ? *month : RecentDays(*resources, channels);
  if (const auto to = call.Date("--to")) otherwise.from = *to - (kMonthDays - 1);
  if (const auto from = call.Date("--from")) otherwise.to = std::max(otherwise.to, *from);
  const DayRange range = RangeOf(call, otherwise);
  RequireAtMostTenYears(range);

  if (call.Has("--date") && channels.size() == 1) {
    PrintDay(call.output, *resources, channels.front(), range.from, /*with_stages=*/true);
  } else {
    PrintDays(call.output, *resources, channels, range.from, range.to);
  }
  return Exit::kDone;
}

}  // namespace

Commands StatusCommand() {
  return {{"status", "Show one day in full (stages, errors, totals), or a month at a glance",
           WithRangeOptions({{"--channel", "NAME", "The channels to show (default: all)", Option::kAny},
                             {"--month", "MONTH", "A calendar month, as 2026-08"}}),
           Status}};
}

}  // namespace reckon::jobs
