#include <fmt/core.h>

#include "jobs/commands/commands.h"
#include "jobs/session.h"
#include "jobs/views.h"

namespace reckon::jobs {
namespace {

Exit Backfill(const Invocation& call) {
  operations::BackfillOptions options{call.Texts("--channel"), *call.Date("--from"), *call.Date("--to")};
  options.parallel = static_cast<int>(call.Integer("--parallel", 1, 32).value_or(options.parallel));
  options.repair = call.Has("--repair");
  options.wait = call.Length("--wait").value_or(options.wait);
  Session session(call);
  session.HostWorkerUnlessDeclined();
  const auto started = session.runs().StartBackfill(options);
  PrintProgress(started.workflow.id +
                (started.joined ? " (under way, with the options that it was started with)" : ""));

  operations::BackfillProgress shown;
  const auto show_progress = [&] {
    operations::BackfillProgress now = session.runs().ProgressOf(started.workflow);
    for (size_t i = shown.failures.size(); i < now.failures.size(); ++i) {
      PrintProgress(
          fmt::format("  {} {} failed: {}", now.failures[i].channel, now.failures[i].date, now.failures[i].cause));
    }
    if (now.succeeded + now.failed > shown.succeeded + shown.failed) {
      PrintProgress(fmt::format("  {} of {} days", now.succeeded + now.failed, now.total));
    }
    shown = std::move(now);
  };
  auto next_look = std::chrono::steady_clock::now();
  session.Await(started.workflow, [&] {
    if (std::chrono::steady_clock::now() < next_look) return;
    try {
      show_progress();
    } catch (const temporal::ServiceError& error) {
      PrintProgress(fmt::format("  no progress report: {}", error.what()));
    }
    next_look = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  });
  show_progress();
  session.DeliverEvents();
  PrintDays(call.output, session.resources(), options.channels, options.from, options.to);
  if (shown.failed > 0) throw std::runtime_error(fmt::format("{} of {} days failed", shown.failed, shown.total));
  return Exit::kDone;
}

}  // namespace

Commands BackfillCommand() {
  return {{"backfill",
           "Reconcile a range of days as one durable workflow; the same command again joins it",
           {{"--channel", "NAME", "A channel; give several with commas or by repeating it", Option::kOneOrMore},
            {"--from", "DAY", "The first day", Option::kRequired},
            {"--to", "DAY", "The last day", Option::kRequired},
            {"--parallel", "N", "How many days run at once (default: 2)"},
            {"--repair", "", "Repair what may be repaired; without it, nothing is"},
            {"--wait", "TIME", "How long each day waits for a missing statement or records (default: 0s)"},
            kByOption,
            kNoWorkerOption},
           Backfill}};
}

}  // namespace reckon::jobs
