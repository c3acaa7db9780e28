#include "operations/bulk_decisions.h"

#include <fmt/core.h>

#include "console/cause_views.h"
#include "console/difference_filters.h"
#include "console/lists.h"
#include "console/views.h"
#include "console/words.h"
#include "messages/difference_fields.h"
#include "operations/bulk_journals.h"
#include "operations/bulk_members.h"

namespace reckon::console {
namespace {

using operations::BulkDecision;
using operations::Decision;
using operations::ListedMember;

Json ShowBulk(const BulkDecision& b) {
  const std::vector<Json::Member> parts(b.selection_parts.begin(), b.selection_parts.end());
  return Json::Object({{"id", b.id},
                       {"state", b.State()},
                       {"channel", b.channel->name},
                       {"action", b.action},
                       {"reason", b.reason},
                       {"ticket", b.ticket},
                       {"selection", b.selection},
                       {"selection_words", ShowWords(b.selection)},
                       {"selection_parts", Json::ObjectOf(parts)},
                       {"count", b.count},
                       {"totals", ShowMoneyTotals(b.total_minor)},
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

Response Preview(const Call& call) {
  const auto preview =
      operations::PreviewBulkDecision(call.resources, call.caller, SelectionOf(call.query), DecisionOf(call.query));
  const auto show = [](const auto& entry) { return Json::Object({{"why", entry.first}, {"count", entry.second}}); };
  return Ok(Json::Object({{"count", preview.count},
                          {"totals", ShowMoneyTotals(preview.total_minor)},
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

PagedList<BulkDecision> DecisionsOf(const Call& call) {
  const store::Visibility visible = operations::VisibilityOf(call.resources, call.caller, call.query.Text("channel"));
  const store::BulkFilter filter{.viewer = call.caller.name,
                                 .action = call.query.Text("action"),
                                 .state = call.query.Choice<store::BulkState>("state"),
                                 .requested_by = call.query.Text("requested_by")};
  store::Pool& pool = call.resources.pool();
  const auto read = [&pool, visible, filter](const Cursor& after, size_t limit) {
    return store::FindBulkDecisions(*pool.Get(), visible, filter, after.empty() ? INT64_MAX : after[0],
                                    static_cast<int64_t>(limit));
  };
  using B = const BulkDecision&;
  return {.read = read,
          .cursor_of = [](B b) { return Cursor{b.id}; },
          .total = [&pool, visible,
                    filter](int64_t enough) { return store::CountBulkDecisions(*pool.Get(), visible, filter, enough); },
          .show = ShowBulk,
          .columns = {{"id", &BulkDecision::id},
                      {"channel", [](B b) { return b.channel->name; }},
                      {"state", &BulkDecision::State},
                      {"action", &BulkDecision::action},
                      {"selection", &BulkDecision::selection},
                      {"count", &BulkDecision::count},
                      {"total", [](B b) { return TotalsText(b.total_minor); }},
                      {"decided", &BulkDecision::decided},
                      {"skipped", &BulkDecision::skipped},
                      {"reason", &BulkDecision::reason},
                      {"requested_by", &BulkDecision::requested_by},
                      {"requested_at", [](B b) { return FormatInstant(b.requested_at); }},
                      {"approved_by", &BulkDecision::approved_by}},
          .usual_limit = 200};
}

Response List(const Call& call) { return ServeList(call, DecisionsOf(call)); }

Response Export(const Call& call) { return ExportList(call, "bulk-decisions.csv", DecisionsOf(call)); }

Response Show(const Call& call) {
  return Ok(ShowBulk(operations::GetBulkDecision(call.resources, call.caller, call.Id())));
}

Response SubmitJournals(const Call& call) {
  const BulkDecision accepted = operations::GetBulkDecision(call.resources, call.caller, call.Id());
  return Ok(
      ShowBulk(operations::SubmitJournals(call.resources, call.caller, accepted, call.body.RequiredText("reason"))));
}

std::vector<PagedList<ListedMember>::Column> MemberColumns() {
  using enum json::DiffField;
  std::vector<PagedList<ListedMember>::Column> columns = {{"outcome", &ListedMember::outcome}};
  for (const auto field : {kId, kDate, kRisk, kType, kKind, kMerchantRef, kChannelRef, kChannelAmountMinor,
                           kInternalAmountMinor, kAtRiskMinor, kCurrency, kStatus, kTenant}) {
    const auto cell = [field](const ListedMember& member) {
      return CellOf(json::ShownDifference{.difference = member.listed.difference,
                                          .channel_tenant = member.listed.channel->tenant},
                    field);
    };
    columns.push_back({json::WithoutMinor(Name(field)), cell});
  }
  return columns;
}

PagedList<ListedMember> MembersOf(const Call& call) {
  using operations::WhichMembers;
  const BulkDecision bulk = operations::GetBulkDecision(call.resources, call.caller, call.Id());
  const auto which = call.query.Choice<WhichMembers>("which").value_or(WhichMembers::kAll);
  const auto read = [&call, bulk, which](const Cursor& after, size_t limit) {
    const int64_t after_id = after.empty() ? 0 : after[0];
    return operations::ListMembers(call.resources, call.caller, bulk, which, after_id, static_cast<int64_t>(limit));
  };
  const auto show = [&call](const ListedMember& member) {
    return Json::Object(
        {{"outcome", member.outcome}, {"diff", ShowDifference(call.resources.config(), member.listed)}});
  };
  return {.read = read,
          .cursor_of = [](const ListedMember& member) { return Cursor{member.listed.difference.id}; },
          .total =
              [&call, bulk, which](int64_t enough) {
                return operations::CountMembers(call.resources, call.caller, bulk, which, enough);
              },
          .show = show,
          .columns = MemberColumns()};
}

Response Members(const Call& call) { return ServeList(call, MembersOf(call)); }

Response ExportMembers(const Call& call) {
  return ExportList(call, fmt::format("bulk-decision-{}.csv", call.Id()), MembersOf(call));
}

}  // namespace

Routes BulkDecisionRoutes() {
  return {{"GET", "/api/bulk-decisions", Role::kViewer, Scope::kTenant, List},
          {"POST", "/api/bulk-decisions", Role::kOperator, Scope::kTenant, Decide},
          {"GET", "/api/bulk-decisions/export", Role::kViewer, Scope::kTenant, Export},
          {"GET", "/api/bulk-decisions/preview", Role::kViewer, Scope::kTenant, Preview},
          {"GET", "/api/bulk-decisions/{id}", Role::kViewer, Scope::kTenant, Show},
          {"POST", "/api/bulk-decisions/{id}/submit-journals", Role::kOperator, Scope::kChannel, SubmitJournals},
          {"GET", "/api/bulk-decisions/{id}/members", Role::kViewer, Scope::kTenant, Members},
          {"GET", "/api/bulk-decisions/{id}/members/export", Role::kViewer, Scope::kTenant, ExportMembers}};
}

}  // namespace reckon::console
