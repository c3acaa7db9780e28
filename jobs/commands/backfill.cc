#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>

#include "jobs/await_cancel.h"
#include "jobs/commands/commands.h"
#include "jobs/export_after_run.h"
#include "jobs/session.h"
#include "jobs/views.h"
#include "operations/backfills.h"

namespace reckon::jobs {
namespace {

using store::BackfillDayState;
using store::ListedBackfill;

// Shows its progress on standard error until it ends, and then its days.
Exit Follow(Session& session, const Invocation& call, const operations::StartedBackfill& started,
            const operations::BackfillOptions& options) {
  const operations::Backfills backfills(session.resources(), session.runs());
  const std::string name =
      started.id ? fmt::format("backfill {}: {}", *started.id, started.workflow.id) : started.workflow.id;
  PrintProgress(started.joined ? fmt::format("{} is under way already; following it", name) : name);
  operations::BackfillProgress shown;
  const auto show_progress = [&] {
    operations::BackfillProgress now = backfills.ProgressOf(started.workflow);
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
  backfills.NoteEnd(started.workflow);
  session.DeliverEvents();
  const auto can_repair = [&](const std::string& channel) {
    return session.resources().config().Channel(channel).guards() != nullptr;
  };
  if (!options.repair && std::ranges::any_of(options.channels, can_repair))
    PrintProgress(
        "Repairs are off for these days. `reckon backfill --repair`, or `reckon run --repair` for one day, turns them "
        "on.");
  PrintDays(call.output, session.resources(), options.channels, options.from, options.to);
  const Exit exported = ExportAfterRun(call, session.resources(), options.channels);
  if (shown.failed > 0) throw std::runtime_error(fmt::format("{} of {} days failed", shown.failed, shown.total));
  return exported;
}

Exit Backfill(const Invocation& call) {
  operations::BackfillOptions options{call.Texts("--channel"), *call.Date("--from"), *call.Date("--to")};
  options.parallel = static_cast<int>(call.Integer("--parallel", 1, 32).value_or(options.parallel));
  options.repair = call.Has("--repair");
  options.wait = call.Length("--wait").value_or(options.wait);

  Session session(call);
  session.HostWorkerUnlessDeclined();
  return Follow(session, call, operations::Backfills(session.resources(), session.runs()).Start(options), options);
}

ListedBackfill Named(Resources& resources, const Invocation& call) {
  return operations::GetBackfill(resources, operations::Caller::Local(call.Actor()), *call.Integer("id", 1, INT64_MAX));
}

Fields FieldsOf(const ListedBackfill& b) {
  return {{"id", b.id},
          {"channels", absl::StrJoin(b.channels, ",")},
          {"from", b.from},
          {"to", b.to},
          {"repair", b.repair},
          {"state", b.state},
          {"days", b.AllDays()},
          {"done", b.Days(BackfillDayState::kDone)},
          {"failed", b.Days(BackfillDayState::kFailed)},
          {"stopped", b.Days(BackfillDayState::kStopped)},
          {"+running", b.Days(BackfillDayState::kRunning)},
          {"+queued", b.Days(BackfillDayState::kQueued)},
          {"started_by", b.started_by},
          {"+started_at", FormatInstant(b.started_at)},
          {"+resumed_by", b.resumed_at ? Cell(b.resumed_by) : Cell()},
          {"stopped_by", b.stopped_by},
          {"+ended_at", TimeText(b.ended_at, absl::UTCTimeZone())}};
}

Exit List(const Invocation& call) {
  const auto resources = OpenDatabase(call);
  store::BackfillFilter filter{.state = call.Choice<store::BackfillState>("--state")};
  if (const auto channel = call.Text("--channel")) filter.channel_id = resources->Channel(*channel).id;
  PrintItems(call.output, store::ListBackfills(*resources->pool().Get(), filter, std::nullopt, INT32_MAX), FieldsOf,
             "No backfill.");
  return Exit::kDone;
}

Exit Show(const Invocation& call) {
  const auto resources = OpenDatabase(call);
  const ListedBackfill backfill = Named(*resources, call);
  Part bad_days{"bad_days"};
  for (const auto& day : store::DaysOfBackfill(*resources->pool().Get(), backfill.id, {BackfillDayState::kFailed}))
    bad_days.rows.push_back({{"channel", day.channel}, {"date", day.date}, {"error", day.error}});
  PrintDocument(call.output, FieldsOf(backfill), {bad_days});
  return Exit::kDone;
}

Exit Stop(const Invocation& call) {
  Session session(call);
  const operations::Backfills backfills(session.resources(), session.runs());
  AwaitCancel(session, call.output, backfills.Stop(Named(session.resources(), call)));
  return Exit::kDone;
}

Exit Resume(const Invocation& call) {
  Session session(call);
  const ListedBackfill b = Named(session.resources(), call);
  session.HostWorkerUnlessDeclined();
  return Follow(session, call, operations::Backfills(session.resources(), session.runs()).Resume(b),
                {.channels = {b.channels.begin(), b.channels.end()}, .from = b.from, .to = b.to, .repair = b.repair});
}

}  // namespace

Commands BackfillCommand() {
  const Option id{"id", "ID", "As `reckon backfills` lists it", Option::kRequired};
  return {{"backfill",
           "Reconcile a range of days as one durable workflow; the same command again joins it",
           {{"--channel", "NAME", "A channel; give several with commas or by repeating it", Option::kOneOrMore},
            {"--from", "DAY", "The first day", Option::kRequired},
            {"--to", "DAY", "The last day", Option::kRequired},
            {"--parallel", "N", "How many days run at once (default: 1, in order of date)"},
            {"--repair", "", "Turn repairs on for these days; without it, they are turned off"},
            {"--wait", "TIME", "How long each day waits for a missing statement or records (default: 0s)"},
            kByOption,
            kNoWorkerOption},
           Backfill},
          {"backfills",
           "List the backfills, newest first, with their progress",
           {{"--channel", "NAME", "Only those with this channel"},
            {"--state", "STATE", "Only these: " + ListNames<store::BackfillState>()}},
           List},
          {"backfills show", "Show a backfill and its bad days", {id}, Show},
          {"backfills stop", "Stop a backfill and the runs of its days", {id, kByOption, kNoWorkerOption}, Stop},
          {"backfills resume",
           "Run the failed and stopped days of a backfill, with its own options",
           {id, kByOption, kNoWorkerOption},
           Resume}};
}

}  // namespace reckon::jobs
