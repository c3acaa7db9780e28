#include <fmt/core.h>

#include "jobs/commands/commands.h"
#include "jobs/identity.h"
#include "jobs/session.h"
#include "jobs/views.h"
#include "operations/hand_matches.h"

namespace reckon::jobs {
namespace {

using operations::Decision;

Exit Resolve(const Invocation& call) {
  if (!call.Has("--action") && !call.Has("--ticket")) throw UsageError("give --action: " + ListNames<Decision>());
  operations::Resolution resolution{
      .difference = {*call.Integer("id", 1, INT64_MAX), call.Integer("--if-version", 1, INT64_MAX)},
      .decision = call.Choice<Decision>("--action").value_or(Decision::kTicket),
      .reason = *call.Text("--reason"),
      .ticket = call.Text("--ticket"),
      .write_off = call.Text("--write-off")};
  if (const auto with = call.Text("--with"))
    resolution.others = Pluck(operations::ParseIds("--with", *with), [](int64_t id) { return operations::Seen{id}; });
  const auto resources = OpenDatabase(call);
  const auto request = operations::Resolve(*resources, CallerOf(call, *resources), resolution);
  PrintOutcome(call, *resources, resolution.difference.id, request);
  if (request) {
    PrintProgress(
        fmt::format("Nothing is done until a second person approves, in the console or after: reckon approvals show {}",
                    request->id));
  }
  return Exit::kDone;
}

}  // namespace

Commands ResolveCommand() {
  return {{"resolve",
           "Decide a difference by hand: have it repaired or refunded, match, unmatch or close it, or attach a ticket",
           {{"id", "ID", "The difference", Option::kRequired},
            {"--action", "ACTION", ListNames<Decision>()},
            kReasonOption,
            {"--with", "ID,ID", "For match: the further differences, of either side"},
            {"--write-off", "AMOUNT", "For match: the remainder, as 1.50, if the two sides do not come to the same"},
            {"--ticket", "TEXT", "A ticket's number or link; alone, it leaves the difference open"},
            {"--if-version", "N", "Refuse if the difference is no longer at the version that you saw"},
            kByOption,
            kPasswordOption},
           Resolve}};
}

}  // namespace reckon::jobs
