#include "operations/schedules.h"

#include "jobs/chosen_channels.h"
#include "jobs/commands/commands.h"
#include "jobs/session.h"
#include "operations/writable.h"

namespace reckon::jobs {
namespace {

using operations::ChannelSchedules;

Exit ListAfter(const Invocation& call, const std::function<void(const ChannelSchedules&)>& change) {
  Session session(call);
  const ChannelSchedules schedules(session.resources(), session.temporal(), call.Actor());
  if (change) {
    operations::RequireWritable(session.resources());
    change(schedules);
  }
  Listing listing(call.output, {"channel", "paused", "next_run", "next_date", "note", "paused_by"});
  for (const operations::ChannelSchedule& schedule : schedules.List()) {
    const absl::TimeZone zone = session.resources().Channel(schedule.channel).rules.zone;
    listing.Add({schedule.channel, schedule.paused, TimeText(schedule.next_run, zone),
                 schedule.next_run ? Cell(DateOf(*schedule.next_run, zone) - 1) : Cell(), schedule.note,
                 schedule.paused_by});
  }
  listing.Finish(
      "No schedules; `reckon up` or `reckon schedules sync` makes one for each channel whose run_at is not \"never\".");
  return FinishForAllChannels(call, session.resources());
}

Exit List(const Invocation& call) { return ListAfter(call, nullptr); }

Exit Sync(const Invocation& call) { return ListAfter(call, &ChannelSchedules::Sync); }

Exit Pause(const Invocation& call) {
  return ListAfter(call, [&](const ChannelSchedules& schedules) {
    schedules.Pause(*call.Text("--channel"), call.Text("--reason").value_or("paused by " + call.Actor()));
  });
}

Exit Resume(const Invocation& call) {
  return ListAfter(call, [&](const ChannelSchedules& schedules) { schedules.Resume(*call.Text("--channel")); });
}

}  // namespace

Commands SchedulesCommand() {
  return {{"schedules", "Show each channel's daily schedule and its next run", {}, List},

          {"schedules sync", "Make the schedules match the configuration", {}, Sync},
          {"schedules pause",
           "Start no more runs; days skipped meanwhile need a backfill",
           {kChannelOption, {"--reason", "TEXT", "Why"}, kByOption},
           Pause},
          {"schedules resume", "Start runs again", {kChannelOption, kByOption}, Resume}};
}

}  // namespace reckon::jobs
