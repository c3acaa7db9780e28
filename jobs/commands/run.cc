#include "jobs/commands/commands.h"
#include "jobs/follow_day.h"
#include "jobs/views.h"

namespace reckon::jobs {
namespace {

Exit Run(const Invocation& call) {
  const operations::Day day{*call.Text("--channel"), *call.Date("--date")};
  const operations::RunOptions options{.wait = call.Length("--wait"),
                                       .without_repairs = call.Has("--dry-run") || call.Has("--no-repair"),
                                       .empty_because = call.Text("--empty")};
  Session session(call);
  session.HostWorkerUnlessDeclined();
  const auto started = session.runs().Start(day, options);
  // A run that this command started keeps the time limit itself.
  FollowDay(session, day, started.workflow, started.joined ? options.wait : std::nullopt);
  if (call.Has("--dry-run")) {
    PrintRepairPreview(call.output, session.resources(), day.channel, day.date);
  } else {
    PrintDay(call.output, session.resources(), day.channel, day.date, /*with_stages=*/false);
  }
  return Exit::kDone;
}

}  // namespace

Commands RunCommand() {
  return {{"run",
           "Reconcile one day of a channel, or join its run, and follow it to the summary",
           {kChannelOption,
            kDateOption,
            {"--wait", "TIME", "The longest wait for a missing statement, and again for your records, such as 30s"},
            {"--no-repair", "", "Repair nothing; every difference goes to people"},
            {"--dry-run", "", "Repair nothing, and list what would be repaired and why"},
            {"--empty", "REASON", "Vouch that a missing statement means a day without transactions"},
            kByOption,
            kNoWorkerOption},
           Run}};
}

}  // namespace reckon::jobs
