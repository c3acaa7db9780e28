#include "operations/prune.h"

#include <absl/strings/str_join.h>

#include "jobs/commands/commands.h"
#include "jobs/interruption.h"
#include "jobs/session.h"

namespace reckon::jobs {
namespace {

Exit Prune(const Invocation& call) {
  const absl::CivilMonth before(call.Month("--before")->from);
  const bool confirmed = call.Has("--confirm");
  const auto resources = OpenDatabase(call);
  const auto verdicts = confirmed ? operations::Prune(*resources, before, call.Actor(), ThrowIfInterrupted)
                                  : operations::PlanPrune(*resources, before);
  Listing listing(call.output, {"month", "result", "sealed_from", "sealed_to", "needed_by"});
  for (const auto& [seal, needed_by] : verdicts) {
    const std::string month = absl::FormatCivilTime(seal.month);
    if (needed_by.empty()) {
      listing.Add({month, confirmed ? "DROPPED" : "WOULD_DROP", seal.first, seal.last, {}});
    } else {
      listing.Add({month, "KEPT", {}, {}, absl::StrJoin(needed_by, "; ")});
    }
  }
  listing.Finish("No detail rows are stored for an earlier month.");
  if (!confirmed) PrintProgress("nothing was changed; --confirm drops the rows for good, and seals the days shown");
  return Exit::kDone;
}

}  // namespace

Commands PruneCommand() {
  return {{"prune",
           "Drop the detail rows of old months that nothing needs; totals, differences and raw files stay",
           {{"--before", "MONTH", "The first month to leave alone, as 2026-08", Option::kRequired},
            {"--confirm", "", "Drop them. Without this, only say what would be dropped"},
            kByOption},
           Prune}};
}

}  // namespace reckon::jobs
