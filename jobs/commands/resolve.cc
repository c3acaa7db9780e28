#include <limits>

#include "jobs/commands/commands.h"
#include "jobs/session.h"
#include "jobs/views.h"
#include "operations/decisions.h"

namespace reckon::jobs {
namespace {

using operations::Decision;

constexpr int64_t kLargest = std::numeric_limits<int64_t>::max();

void Print(const Invocation& call, const Difference& difference) {
  PrintDocument(call.output, {{"id", difference.id},
                              {"status", difference.status},
                              {"version", difference.version},
                              {"ticket", difference.ticket},
                              {"note", difference.note}});
}

Exit RequestRepair(const Invocation& call, const operations::Resolution& resolution) {
  Session session(call);
  session.HostWorkerUnlessDeclined();
  Resources& resources = session.resources();
  operations::Resolve(resources, resolution);
  const std::string channel = store::ChannelNameOfDifference(*resources.pool().Get(), resolution.diff_id);
  session.Await(session.runs().Refresh(channel).value());
  session.DeliverEvents();

  const Difference after = store::FindDifferences(*resources.pool().Get(), {"id = ?", resolution.diff_id}).at(0);
  Print(call, after);
  if (after.status == DiffStatus::kManualRepairing) {
    throw std::runtime_error("the payment service has not answered; workers send the same request until it does");
  }
  if (after.status == DiffStatus::kWaitManualReview) throw std::runtime_error("not repaired: " + after.note);
  return Exit::kDone;
}

Exit Resolve(const Invocation& call) {
  if (!call.Has("--action") && !call.Has("--ticket")) throw UsageError("give --action: " + ListNames<Decision>());
  const operations::Resolution resolution{.diff_id = *call.Integer("id", 1, kLargest),
                                          .decision = call.Choice<Decision>("--action").value_or(Decision::kTicket),
                                          .actor = call.Actor(),
                                          .reason = *call.Text("--reason"),
                                          .ticket = call.Text("--ticket"),
                                          .version = call.Integer("--if-version", 1, kLargest)};
  if (resolution.decision <= Decision::kRefund) return RequestRepair(call, resolution);
  Print(call, operations::Resolve(*OpenDatabase(call), resolution));
  return Exit::kDone;
}

}  // namespace

Commands ResolveCommand() {
  return {{"resolve",
           "Decide a difference by hand: have it repaired or refunded, close it, or attach a ticket",
           {{"id", "ID", "The difference", Option::kRequired},
            {"--action", "ACTION", ListNames<Decision>()},
            {"--reason", "TEXT", "Why, for the audit trail", Option::kRequired},
            {"--ticket", "TEXT", "A ticket's number or link; alone, it leaves the difference open"},
            {"--if-version", "N", "Refuse if the difference is no longer at the version that you saw"},
            kByOption,
            kNoWorkerOption},
           Resolve}};
}

}  // namespace reckon::jobs
