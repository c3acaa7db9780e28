#include <limits>

#include "jobs/commands/commands.h"
#include "jobs/difference_filters.h"
#include "jobs/session.h"
#include "jobs/views.h"
#include "messages/record_fields.h"

namespace reckon::jobs {
namespace {

Exit List(const Invocation& call) {
  const operations::Selection selection = SelectionOf(call);
  const auto resources = OpenDatabase(call);
  const store::Channel& channel = resources->Channel(*selection.filter.channel);
  const auto of_cause = selection.cause
                            ? Distinct(operations::Select(*resources, operations::Caller::Local(""), selection).ids)
                            : std::vector<int64_t>();
  Listing listing = DifferenceListing(call.output);
  store::ForEachDifferenceByDayAndRisk(*resources->pool().Get(), channel, selection.filter,
                                       [&](Difference&& difference) {
                                         if (!selection.cause || std::ranges::binary_search(of_cause, difference.id))
                                           listing.Add(DifferenceRow(difference, channel.tenant));
                                       });
  listing.Finish("No differences.");
  return Exit::kDone;
}

Fields RecordFields(const Record& record, absl::TimeZone zone) {
  using enum json::RecordField;
  Fields fields;
  for (const auto field :
       {kSide, kKind, kStatus, kMerchantRef, kChannelRef, kAmountMinor, kFeeMinor, kCurrency, kTime, kPaymentId})
    fields.emplace_back(Name(field), CellOf(record, field, zone));
  for (const auto field : {kOrderRef, kAccount})
    fields.emplace_back("+" + std::string(Name(field)), CellOf(record, field));
  return fields;
}

std::vector<Part> PartsOf(const operations::DifferenceDetails& details, absl::TimeZone zone) {
  Part records{"records"};
  Part sources{"sources"};
  for (const auto& [r, file, raw_line] : details.evidence) {
    records.rows.push_back(RecordFields(r, zone));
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
  return {records, sources, repairs, history};
}

Exit Show(const Invocation& call) {
  using enum json::DiffField;
  const int64_t id = *call.Integer("id", 1, std::numeric_limits<int64_t>::max());
  const auto resources = OpenDatabase(call);
  const auto details = operations::InspectDifference(*resources, operations::Caller::Local(call.Actor()), id);
  const store::Channel& channel = resources->Channel(details.channel);
  const Difference& difference = details.difference;
  json::DiffFields wanted = ListedFields();
  wanted.insert(wanted.begin() + 1, kChannel);
  wanted.insert(wanted.end(), {kHandledBy, kPredecessorId, kRecordCount});
  Fields fields = DifferenceFields({difference, channel.name, channel.tenant}, wanted);
  fields.emplace_back(Name(kOpenedAt), TimeText(difference.opened_at, channel.rules.zone));
  PrintDocument(call.output, fields, PartsOf(details, channel.rules.zone));
  return Exit::kDone;
}

}  // namespace

Commands DiffsCommand() {
  return {{"diffs", "List a channel's differences", WithFilterOptions({}), List},
          {"diffs show",
           "Show a difference with its records, raw lines, repairs and history",
           {{"id", "ID", "The difference", Option::kRequired}},
           Show}};
}

}  // namespace reckon::jobs
