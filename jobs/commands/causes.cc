#include "operations/causes.h"

#include "jobs/bulk_decisions.h"
#include "jobs/commands/commands.h"
#include "jobs/identity.h"

namespace reckon::jobs {
namespace {

Exit List(const Invocation& call) {
  const auto resources = OpenDatabase(call);
  Listing listing(call.output,
                  {"id", "count", "cause", "at_risk", "first_date", "last_date", "example_id", "+code", "+values"});
  for (const auto& listed : operations::ListCauses(*resources, CallerOf(call, *resources), call.Text("--channel"))) {
    const causes::Cause& cause = listed.cause;
    const Fields values(cause.pattern.values.begin(), cause.pattern.values.end());
    listing.Add({causes::FormatKey(cause.key), cause.diff_ids.size(), cause.Sentence(),
                 AmountsCell(call.output, cause.at_risk_minor), cause.first_date, cause.last_date,
                 cause.diff_ids.front(), cause.pattern.code, RawJson{JsonObject(values)}});
  }
  listing.Finish("No open differences.");
  return Exit::kDone;
}

}  // namespace

Commands CausesCommand() {
  return {{"causes",
           "Group a channel's open differences by what they share, the largest group first",
           {kChannelOption},
           List}};
}

}  // namespace reckon::jobs
