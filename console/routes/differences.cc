#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "console/difference_filters.h"
#include "console/match_views.h"
#include "console/route.h"
#include "console/views.h"
#include "messages/difference_fields.h"
#include "operations/actions.h"
#include "operations/annotations.h"
#include "operations/explanations.h"
#include "operations/inspection.h"
#include "operations/search.h"
#include "store/channel_answers.h"

namespace reckon::console {
namespace {

using operations::Evidence;
using operations::ListedDifference;

std::string CursorOf(const Difference& last) { return fmt::format("{}.{}", FormatDate(last.finding.date), last.id); }

std::optional<operations::ListPlace> PlaceOf(const std::optional<std::string>& cursor) {
  if (!cursor) return std::nullopt;
  const size_t dot = cursor->find('.');
  const auto date = ParseDate(cursor->substr(0, dot));
  int64_t id = 0;
  if (!date || !absl::SimpleAtoi(cursor->substr(dot + 1), &id)) throw UsageError("cursor must be a list's next_cursor");
  return operations::ListPlace{*date, id};
}

Response List(const Call& call) {
  constexpr size_t kMostCounted = 1000;
  const auto limit = static_cast<size_t>(call.query.Integer("limit", 1, 200).value_or(50));
  const auto ids = operations::Select(call.resources, call.caller, SelectionOf(call.query),
                                      PlaceOf(call.query.Text("cursor")), kMostCounted + 1)
                       .ids;
  const auto page =
      operations::LoadDifferences(call.resources, call.caller, std::span(ids).first(std::min(limit, ids.size())));
  return Ok(Json::Object(
      {{"items", ShowDifferences(call.resources.config(), page)},
       {"next_cursor", ids.size() > limit && !page.empty() ? Json(CursorOf(page.back().difference)) : Json()},
       {"total", std::min(ids.size(), kMostCounted)},
       {"total_is_exact", ids.size() <= kMostCounted}}));
}

const json::DiffFields& ExportedFields() {
  using enum json::DiffField;
  static const json::DiffFields fields = {kId,
                                          kChannel,
                                          kDate,
                                          kRisk,
                                          kType,
                                          kStatus,
                                          kKind,
                                          kMerchantRef,
                                          kChannelRef,
                                          kChannelAmountMinor,
                                          kChannelCurrency,
                                          kInternalAmountMinor,
                                          kInternalCurrency,
                                          kAtRiskMinor,
                                          kCurrency,
                                          kTenant,
                                          kBizType,
                                          kOwner,
                                          kTicket,
                                          kNote,
                                          kOpenedAt};
  return fields;
}

std::string CsvHeading() {
  const auto names = Pluck(ExportedFields(), [](json::DiffField field) { return json::WithoutMinor(Name(field)); });
  // Excel needs the byte order mark to read UTF-8.
  return fmt::format("\uFEFF{}\r\n", fmt::join(names, ","));
}

std::string CsvLine(const ListedDifference& listed) {
  const store::Channel& channel = *listed.channel;
  const json::ShownDifference shown{listed.difference, channel.name, channel.tenant, listed.owner, channel.rules.zone};
  const auto cells = Pluck(ExportedFields(),
                           [&](json::DiffField field) { return CsvText(CellOf(shown, field), json::Units::kMajor); });
  return fmt::format("{}\r\n", fmt::join(cells, ","));
}

Response Export(const Call& call) {
  auto stream = [&resources = call.resources, caller = call.caller,
                 ids = operations::Select(call.resources, call.caller, SelectionOf(call.query)).ids](
                    const HttpServer::Sink& write) {
    write(CsvHeading());
    InSlices(ids, [&](auto slice) {
      std::string lines;
      for (const ListedDifference& listed : operations::LoadDifferences(resources, caller, slice))
        lines += CsvLine(listed);
      write(lines);
    });
  };
  return Download("differences.csv", std::move(stream), "text/csv; charset=utf-8");
}

Response Facets(const Call& call) {
  const operations::Facets facets = operations::ListFacets(call.resources, call.caller);
  return Ok(Json::Object({{"types", Json::List(NamesOf(DiffType{}))},
                          {"tenants", Json::List(facets.tenants)},
                          {"biz_types", Json::List(facets.biz_types)},
                          {"owners", Json::List(facets.owners)}}));
}

Response Search(const Call& call) {
  const auto result =
      operations::Search(call.resources, call.caller, call.query.RequiredText("ref"), call.query.Text("channel"));
  const auto show = [](const operations::FoundRecord& found) {
    return Json::Object({{"channel", found.channel->name},
                         {"outcome", found.OutcomeName()},
                         {"diff_id", found.diff_id},
                         {"record", ShowRecord(found.record)}});
  };
  return Ok(Json::Object({{"records", Json::List(result.records, show)},
                          {"diffs", ShowDifferences(call.resources.config(), result.differences)}}));
}

Json ShowEvidence(const Evidence& evidence) {
  return Json::Object({{"record", ShowRecord(evidence.record)},
                       {"file", evidence.file.id != 0 ? ShowFile(evidence.file) : Json()},
                       {"raw_line", evidence.raw_line},
                       {"channel", evidence.channel}});
}

Json ShowAnswer(const store::StoredAnswer& answer) {
  return Json::Object({{"at", answer.at}, {"asked_by", answer.asked_by}, {"answer", answer.text}});
}

Json ShowRepair(const engine::Repair& r) {
  return Json::Object({{"repair_no", r.repair_no},
                       {"action", r.action},
                       {"state", r.state},
                       {"requested_by", r.requested_by},
                       {"amount", Json::Money(r.amount_minor, r.currency)},
                       {"calls", r.calls},
                       {"last_answer", r.last_answer},
                       {"request", r.request},
                       {"created_at", r.created_at},
                       {"finished_at", r.finished_at}});
}

Json ShowAttachment(const store::Attachment& a) {
  return Json::Object({{"id", a.id},
                       {"name", a.name},
                       {"bytes", a.size},
                       {"sha256", a.sha256},
                       {"added_by", a.added_by},
                       {"added_at", a.added_at}});
}

Json ShowAction(const operations::PossibleAction& action) {
  return Json::Object({{"action", action.name}, {"needs_approval", action.needs_approval}});
}

Response Show(const Call& call) {
  const int64_t id = call.Id();
  const auto db = call.resources.pool().Get();
  const auto approvals = operations::FindApprovals(call.resources, *db, call.caller, {.diff_id = id});
  ListedDifference listed = operations::LoadDifference(call.resources, call.caller, id);
  const store::Channel& channel = *listed.channel;
  const auto details = operations::InspectDifference(call.resources, call.caller, id);
  // The version that is shown must be that of the records that are shown.
  listed.difference = details.difference;
  const Finding& f = listed.difference.finding;

  auto next = details.evidence.begin();
  const Json billed = f.channel ? ShowEvidence(*next++) : Json();
  const Json ours = f.internal ? ShowEvidence(*next++) : Json();
  const std::span others(next, details.evidence.end());
  const Config& config = call.resources.config();
  return Ok(Json::Object(
      {{"diff", ShowDifference(config, listed)},
       {"timezone", channel.rules.zone.name()},
       {"differing", Json::List(json::DifferingNames(f))},
       {"why", operations::ExplainFinding(f)},
       {"rule", f.rule},
       {"channel_record", billed},
       {"internal_record", ours},
       {"other_records", Json::List(others, ShowEvidence)},
       {"record_count", f.record_count},
       {"predecessor_id", listed.difference.predecessor_id},
       {"match_by_hand", ShowMatchOf(call, id)},
       {"answers", Json::List(store::ChannelAnswersOf(*db, id), ShowAnswer)},
       {"repairs", Json::List(details.repairs, ShowRepair)},
       {"attachments", Json::List(store::AttachmentsOf(*db, id), ShowAttachment)},
       {"approvals", Json::List(approvals, [&](const auto& approval) { return ShowApproval(call.caller, approval); })},
       {"history", Json::List(details.history, ShowAuditEntry)},
       {"actions", Json::List(operations::PossibleActions(call.resources, call.caller, listed), ShowAction)},
       {"match_candidates",
        ShowDifferences(config, operations::MatchCandidates(call.resources, call.caller, listed))}}));
}

Response DownloadAttachment(const Call& call) {
  const auto attachment = operations::GetAttachment(call.resources, call.caller, call.Id());
  return DownloadStored(call, attachment.name, attachment.sha256);
}

}  // namespace

Routes DifferenceRoutes() {
  return {{"GET", "/api/diffs", Role::kViewer, Scope::kTenant, List},
          {"GET", "/api/diffs/export", Role::kViewer, Scope::kTenant, Export},
          {"GET", "/api/diffs/facets", Role::kViewer, Scope::kTenant, Facets},
          {"GET", "/api/diffs/{id}", Role::kViewer, Scope::kTenant, Show},
          {"GET", "/api/attachments/{id}", Role::kViewer, Scope::kTenant, DownloadAttachment},
          {"GET", "/api/search", Role::kViewer, Scope::kTenant, Search}};
}

}  // namespace reckon::console
