#include <fmt/format.h>

#include <limits>

#include "jobs/commands/commands.h"
#include "jobs/difference_filters.h"
#include "jobs/session.h"
#include "jobs/views.h"
#include "messages/record_fields.h"
#include "operations/record_caveats.h"
#include "operations/suggestions.h"

namespace reckon::jobs {
namespace {

Exit List(const Invocation& call) {
  const operations::Selection selection = SelectionOf(call);
  const auto resources = OpenDatabase(call);
  const store::Channel& channel = resources->Channel(*selection.filter.channel);
  const auto of_cause = selection.cause
                            ? Distinct(operations::Select(*resources, operations::Caller::Local(""), selection).ids)
                            : std::vector<int64_t>();
  // Asked first, so that a judging that ends meanwhile cannot make an outdated list look current.
  const auto unjudged =
      operations::FindUnjudgedRecords(*resources->pool().Get(), channel, selection.filter.from, selection.filter.to);
  Listing listing = DifferenceListing(call.output);
  store::ForEachDifferenceByDayAndRisk(*resources->pool().Get(), channel, selection.filter,
                                       [&](Difference&& difference) {
                                         if (!selection.cause || std::ranges::binary_search(of_cause, difference.id))
                                           listing.Add(DifferenceRow(difference, channel.tenant));
                                       });
  listing.Finish(unjudged ? "No differences so far." : "No differences.");
  if (unjudged) PrintProgress(fmt::format("{}; {}", unjudged->problem, unjudged->advice));
  return Exit::kDone;
}

Fields RecordFields(const Record& record, absl::TimeZone zone) {
  using enum json::RecordField;
  Fields fields;
  for (const auto field :
       {kSide, kKind, kStatus, kMerchantRef, kChannelRef, kAmountMinor, kFeeMinor, kCurrency, kTime, kPaymentId})
    fields.emplace_back(Name(field), CellOf(record, field, zone));
  for (const auto field : {kOrderRef, kAccount, kParty, kText, kLive})
    fields.emplace_back("+" + std::string(Name(field)), CellOf(record, field));
  return fields;
}

std::vector<Part> PartsOf(const operations::DifferenceDetails& details, absl::TimeZone zone) {
  Part records{"records"};
  // Too wide for the table of records.
  Part texts{"texts"};
  Part sources{"sources"};
  for (const auto& [r, file, raw_line, channel] : details.evidence) {
    Fields& fields = records.rows.emplace_back(RecordFields(r, zone));
    if (details.difference.finding.run_type == RunType::kOrders) fields.emplace(fields.begin(), "channel", channel);
    if (!r.party.empty() || !r.text.empty())
      texts.rows.push_back({{"side", r.side}, {"line", r.line}, {"party", r.party}, {"text", r.text}});
    sources.rows.push_back({{"side", r.side},
                            {"file", file.name},
                            {"+location", file.location},
                            {"+sha256", file.sha256},
                            {"line", r.line},
                            {"raw_line", raw_line}});
  }
  Part repairs{"repairs"};
  for (const engine::Repair& r : details.repairs) {
    repairs.rows.push_back({{"repair_no", r.repair_no},
                            {"action", r.action},
                            {"state", r.state},
                            {"requested_by", r.requested_by},
                            {"calls", r.calls},
                            {"created_at", TimeText(r.created_at, zone)},
                            {"last_answer", r.last_answer},
                            {"+request", RawJson{r.request}}});
  }
  Part history{"history"};
  for (const store::AuditEntry& e : details.history) {
    history.rows.push_back({{"version", e.version},
                            {"at", TimeText(e.at, zone)},
                            {"actor", e.actor},
                            {"action", e.action},
                            {"before", e.before},
                            {"after", e.after},
                            {"reason", e.reason}});
  }
  return {records, texts, sources, repairs, history};
}

Fields RequestFields(const operations::Approval& request) {
  return {{"id", request.id},
          {"action", request.action},
          {"state", request.state},
          {"requested_by", request.requested_by},
          {"reason", request.reason},
          {"decided_by", request.decided_by},
          {"decision_reason", request.decision_reason}};
}

Part MembersPart(const std::optional<operations::ShownMatch>& match) {
  using enum json::DiffField;
  Part part{"match_by_hand"};
  if (!match) return part;
  part.rows = Pluck(match->members, [](const operations::ListedDifference& member) {
    return DifferenceFields({member.difference},
                            {kId, kDate, kType, kKind, kMerchantRef, kChannelRef, kAtRiskMinor, kCurrency});
  });
  return part;
}

Cell RemainderOf(const MatchSums& sums) { return Amount{sums.RemainderMinor(), sums.currency}; }

Fields SuggestionFields(const operations::SuggestedMatch& suggested) {
  const auto others = std::span(suggested.match.members).subspan(1);
  const auto ids = Pluck(others, [](const operations::ListedDifference& other) { return other.difference.id; });
  return {{"with", fmt::format("{}", fmt::join(ids, ","))},
          {"rule", suggested.rule},
          {"remainder_minor", RemainderOf(suggested.match.sums)},
          {"reasons", suggested.reasons},
          {"closed", suggested.closed_ids.empty()
                         ? std::string()
                         : fmt::format("{}: reopen it first", fmt::join(suggested.closed_ids, ","))}};
}

Exit Show(const Invocation& call) {
  using enum json::DiffField;
  const int64_t id = *call.Integer("id", 1, std::numeric_limits<int64_t>::max());
  const auto resources = OpenDatabase(call);
  const auto caller = operations::Caller::Local(call.Actor());
  const auto details = operations::InspectDifference(*resources, caller, id);
  const store::Channel& channel = resources->Channel(details.channel);
  const Difference& difference = details.difference;
  json::DiffFields wanted = ListedFields();
  wanted.insert(wanted.begin() + 1, kChannel);
  wanted.insert(wanted.end(), {kHandledBy, kPredecessorId, kRecordCount});
  Fields fields = DifferenceFields({difference, channel.name, channel.tenant}, wanted);
  fields.emplace_back(Name(kOpenedAt), TimeText(difference.opened_at, channel.rules.zone));
  fields.emplace_back("rule", difference.finding.rule);
  if (difference.finding.lead().is_live)
    fields.emplace_back("evidence", "a live row: the channel's word, which no statement has confirmed");
  const auto match = operations::MatchOf(*resources, caller, id);
  fields.emplace_back("remainder_minor", match && match->sums ? RemainderOf(*match->sums) : Cell());
  std::vector<Part> parts = PartsOf(details, channel.rules.zone);
  const auto requests = operations::FindApprovals(*resources, *resources->pool().Get(), caller, {.diff_id = id});
  parts.push_back({"requests", Pluck(requests, RequestFields)});
  parts.push_back(MembersPart(match));
  const auto suggestions = operations::SuggestMatches(*resources, caller, id);
  parts.push_back({"suggestions", Pluck(suggestions.matches, SuggestionFields)});
  PrintDocument(call.output, fields, parts);
  if (!suggestions.saw_all) PrintProgress("So many differences are open that suggestions come from the nearest only.");
  return Exit::kDone;
}

}  // namespace

Commands DiffsCommand() {
  return {{"diffs", "List a channel's differences", WithFilterOptions({}), List},
          {"diffs show",
           "Show a difference with its records, raw lines, repairs, history, requests and suggested matches",
           {{"id", "ID", "The difference", Option::kRequired}},
           Show}};
}

}  // namespace reckon::jobs
