#include "jobs/bulk_decisions.h"

#include <fmt/core.h>

#include "jobs/difference_filters.h"
#include "jobs/identity.h"
#include "operations/bulk_applying.h"
#include "operations/bulk_requests.h"

namespace reckon::jobs {
namespace {

using operations::BulkDecision;
using operations::BulkState;
using operations::MemberOutcome;

constexpr auto kBetweenProgressLines = std::chrono::seconds(2);

void TellLeftOut(const std::map<MemberOutcome, int64_t>& left_out) {
  if (!left_out.empty()) PrintProgress("Left out: " + operations::DescribeOutcomes(left_out));
}

Exit Preview(const Invocation& call, const operations::Selection& selection, operations::Decision decision) {
  const auto resources = OpenDatabase(call);
  const auto preview = operations::PreviewBulkDecision(*resources, CallerOf(call, *resources), selection, decision);
  int64_t left_out = 0;
  for (const auto& [why, count] : preview.left_out) left_out += count;
  PrintDocument(call.output, {{"action", decision},
                              {"count", preview.count},
                              {"total", AmountsCell(call.output, preview.total_minor)},
                              {"left_out", left_out},
                              {"needs_approval", preview.needs_approval},
                              {"members_digest", preview.digest}});
  TellLeftOut(preview.left_out);
  return Exit::kDone;
}

BulkDecision AwaitApplied(Session& session, const BulkDecision& bulk) {
  const auto read = [&] { return store::ReadBulkDecision(*session.resources().pool().Get(), *bulk.channel, bulk.id); };
  auto next_line = std::chrono::steady_clock::now() + kBetweenProgressLines;
  session.Await(session.runs().ApplyBulkDecisions(bulk.channel->name), [&] {
    if (std::chrono::steady_clock::now() < next_line) return;
    next_line += kBetweenProgressLines;
    const BulkDecision now = read();
    PrintProgress(fmt::format("bulk decision {}: {} of {}", now.id, now.decided + now.skipped, now.count));
  });
  return read();
}

}  // namespace

Exit ResolveAll(const Invocation& call, const operations::Resolution& resolution) {
  const operations::Selection selection = SelectionOf(call);
  if (!HasFilter(call))
    throw UsageError(
        "--all needs a filter, such as --cause or --type. For all that is open on the channel, give --open");
  if (call.Has("--dry-run")) return Preview(call, selection, resolution.decision);
  Session session(call);
  const auto [bulk, left_out] =
      operations::DecideAll(session.resources(), session.runs(), CallerOf(call, session.resources()), selection,
                            resolution, {call.Integer("--if-count", 0, INT64_MAX), call.Text("--if-digest")});
  PrintProgress(fmt::format("bulk decision {}: {} {}", bulk.id, bulk.action,
                            operations::DescribeMembers(bulk.count, bulk.total_minor)));
  TellLeftOut(left_out);
  return FollowBulkDecision(call, session, bulk);
}

Exit FollowBulkDecision(const Invocation& call, Session& session, BulkDecision bulk) {
  if (bulk.State() == BulkState::kApplying) {
    session.HostWorkerUnlessDeclined();
    bulk = AwaitApplied(session, bulk);
  }
  const bool repairs = bulk.State() == BulkState::kDone && operations::MovesMoney(bulk);
  if (repairs) session.Await(session.runs().Refresh(bulk.channel->name).value());
  session.DeliverEvents();
  PrintBulkDecision(call, session.resources(), bulk);
  const int64_t unrepaired = repairs ? store::CountUnrepairedMembers(*session.resources().pool().Get(), bulk.id) : 0;
  if (unrepaired > 0) {
    throw std::runtime_error(
        fmt::format("{} of them are not repaired, or not yet: see `reckon bulk members {}`", unrepaired, bulk.id));
  }
  return Exit::kDone;
}

void PrintBulkDecision(const Invocation& call, Resources& resources, const BulkDecision& bulk) {
  const auto db = resources.pool().Get();
  const bool waits = bulk.State() == BulkState::kAwaitsApproval;
  PrintDocument(call.output,
                {{"bulk_id", bulk.id},
                 {"state", bulk.State()},
                 {"channel", bulk.channel->name},
                 {"action", bulk.action},
                 {"selection", bulk.selection},
                 {"count", bulk.count},
                 {"total", AmountsCell(call.output, bulk.total_minor)},
                 {"decided", bulk.decided},
                 {"skipped", bulk.skipped},
                 {"reason", bulk.reason},
                 {"requested_by", bulk.requested_by},
                 {"approved_by", bulk.approved_by},
                 {"members_digest", bulk.digest},
                 {"awaits_approval", waits ? bulk.approval_id : std::nullopt},
                 {"digest", waits ? Cell(store::ReadApproval(*db, *bulk.channel, *bulk.approval_id).Digest()) : Cell()},
                 {"journals_bulk_id", bulk.journals_bulk_id}});
  if (waits) {
    PrintProgress(
        fmt::format("Nothing is done until a second person approves, in the console or after: reckon approvals show {}",
                    *bulk.approval_id));
  }
  if (bulk.skipped > 0) {
    PrintProgress(fmt::format("Skipped: {}. See `reckon bulk members {} --skipped`",
                              operations::DescribeOutcomes(store::CountMembers(*db, bulk.id)), bulk.id));
  }
  if (bulk.journals_bulk_id)
    PrintProgress(
        fmt::format("Its journals take an approval of their own: reckon bulk show {}", *bulk.journals_bulk_id));
}

Cell AmountsCell(OutputFormat format, const Amounts& amounts_minor) {
  if (format != OutputFormat::kJson) return operations::DescribeAmounts(amounts_minor);
  return RawJson{JsonObject(Pluck(amounts_minor, [](const auto& money) {
    return std::pair(std::string(money.first.code()), Cell(money.second));
  }))};
}

}  // namespace reckon::jobs
