#include "operations/bulk_decisions.h"

#include "console/difference_filters.h"
#include "console/route.h"
#include "console/views.h"

namespace reckon::console {
namespace {

using operations::BulkDecision;
using operations::Decision;

Json ShowAmounts(const Amounts& amounts_minor) {
  return Json::List(amounts_minor, [](const auto& money) { return Json::Money(money.second, money.first); });
}

Json ShowCause(const operations::ListedCause& listed) {
  const causes::Cause& cause = listed.cause;
  const std::vector<Json::Member> values(cause.pattern.values.begin(), cause.pattern.values.end());
  return Json::Object({{"id", causes::FormatKey(cause.key)},
                       {"channel", listed.channel->name},
                       {"code", cause.pattern.code},
                       {"values", Json::ObjectOf(values)},
                       {"count", cause.diff_ids.size()},
                       {"at_risk", ShowAmounts(cause.at_risk_minor)},
                       {"first_date", cause.first_date},
                       {"last_date", cause.last_date},
                       {"example_id", cause.diff_ids.front()}});
}

Json ShowBulk(const BulkDecision& b) {
  return Json::Object({{"id", b.id},
                       {"state", b.State()},
                       {"channel", b.channel->name},
                       {"action", b.action},
                       {"reason", b.reason},
                       {"ticket", b.ticket},
                       {"selection", b.selection},
                       {"count", b.count},
                       {"totals", ShowAmounts(b.total_minor)},
                       {"digest", b.digest},
                       {"decided", b.decided},
                       {"skipped", b.skipped},
                       {"requested_by", b.requested_by},
                       {"requested_at", b.requested_at},
                       {"approval_id", b.approval_id},
                       {"approved_by", b.approved_by},
                       {"journals_bulk_id", b.journals_bulk_id}});
}

Decision DecisionOf(const Input& input) { return Input::Required("action", input.Choice<Decision>("action")); }

Response ListCauses(const Call& call) {
  return Items(Json::List(operations::ListCauses(call.resources, call.caller, call.query.Text("channel")), ShowCause));
}

Response Preview(const Call& call) {
  const auto preview =
      operations::PreviewBulkDecision(call.resources, call.caller, SelectionOf(call.query), DecisionOf(call.query));
  const auto show = [](const auto& entry) { return Json::Object({{"why", entry.first}, {"count", entry.second}}); };
  return Ok(Json::Object({{"count", preview.count},
                          {"totals", ShowAmounts(preview.total_minor)},
                          {"digest", preview.digest},
                          {"needs_approval", preview.needs_approval},
                          {"left_out", Json::List(preview.left_out, show)},
                          {"cause", preview.cause ? ShowCause(*preview.cause) : Json()}}));
}

Response Decide(const Call& call) {
  const operations::Resolution resolution{.decision = DecisionOf(call.body),
                                          .reason = call.body.RequiredText("reason"),
                                          .ticket = call.body.Text("ticket")};
  return Ok(ShowBulk(operations::DecideAll(call.resources, call.Runs(), call.caller, SelectionOf(call.body), resolution,
                                           {.digest = call.body.RequiredText("digest")})
                         .bulk));
}

Response List(const Call& call) {
  return Items(Json::List(operations::ListBulkDecisions(call.resources, call.caller), ShowBulk));
}

Response Show(const Call& call) {
  return Ok(ShowBulk(operations::GetBulkDecision(call.resources, call.caller, call.Id())));
}

Response Members(const Call& call) {
  using operations::WhichMembers;
  const auto page = operations::ListMembers(
      call.resources, call.caller, operations::GetBulkDecision(call.resources, call.caller, call.Id()),
      call.query.Choice<WhichMembers>("which").value_or(WhichMembers::kAll), call.query.Integer("after").value_or(0),
      call.query.Integer("limit", 1, 200).value_or(50));
  const auto show = [&](const operations::ListedMember& member) {
    return Json::Object(
        {{"outcome", member.outcome}, {"diff", ShowDifference(call.resources.config(), member.listed)}});
  };
  return Ok(Json::Object({{"items", Json::List(page.members, show)}, {"next_after", page.next_after}}));
}

}  // namespace

Routes BulkDecisionRoutes() {
  return {{"GET", "/api/causes", Role::kViewer, Scope::kTenant, ListCauses},
          {"GET", "/api/bulk-decisions", Role::kViewer, Scope::kTenant, List},
          {"POST", "/api/bulk-decisions", Role::kOperator, Scope::kTenant, Decide},
          {"GET", "/api/bulk-decisions/preview", Role::kViewer, Scope::kTenant, Preview},
          {"GET", "/api/bulk-decisions/{id}", Role::kViewer, Scope::kTenant, Show},
          {"GET", "/api/bulk-decisions/{id}/members", Role::kViewer, Scope::kTenant, Members}};
}

}  // namespace reckon::console
