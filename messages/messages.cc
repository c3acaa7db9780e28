#include "messages/messages.h"

#include <fmt/core.h>

#include <limits>

#include "messages/value.h"

namespace reckon::json {
namespace {

bool IsInt64(const Value& value) {
  return value.is_number_integer() &&
         !(value.is_number_unsigned() && value.get<uint64_t>() > uint64_t{std::numeric_limits<int64_t>::max()});
}

}  // namespace

Event MakeEvent(std::string key, std::string type, const Value& fields) {
  Value body = ObjectWithRoom();
  body["schema"] = 1;
  body["event_key"] = key;
  body["event_type"] = type;
  body.update(fields);
  return {std::move(key), std::move(type), Dump(body)};
}

std::string RepairRequest(std::string_view repair_no, RepairAction action, std::string_view channel,
                          absl::TimeZone zone, const Difference& difference) {
  const Finding& finding = difference.finding;
  const Record& billed = *finding.channel;
  Value body;
  body["repair_no"] = repair_no;
  body["action"] = Name(action);
  body["channel"] = channel;
  body["account"] = finding.Either(&Record::account);
  body["kind"] = Name(billed.kind);
  body["merchant_ref"] = finding.Either(&Record::merchant_ref);
  body["channel_ref"] = finding.Either(&Record::channel_ref);
  body["amount_minor"] = billed.amount_minor;
  body["currency"] = billed.currency.code();
  body["expected_status"] = finding.internal ? Value(Name(finding.internal->status)) : Value();
  body["occurred_at"] = FormatInstant(billed.occurred_at, zone);
  body["reason"] = action == RepairAction::kRefund ? difference.note
                   : finding.lead().is_live
                       ? fmt::format("{} on the channel's word of {}", Name(finding.type), FormatDate(finding.date))
                       : fmt::format("{} on the statement of {}", Name(finding.type), FormatDate(finding.date));
  return Dump(body);
}

bool AskTheSame(std::string_view request, std::string_view other) {
  const auto substance = [](std::string_view text) {
    Value body = Value::parse(text);
    body.erase("repair_no");
    body.erase("reason");
    // The channel may have been renamed between the two.
    body.erase("channel");
    return body;
  };
  return substance(request) == substance(other);
}

ChannelAnswer DecodeChannelAnswer(std::string_view body) {
  constexpr size_t kLongest = 64 << 10;
  if (body.size() > kLongest) return {.problem = "it is too long"};
  Value value = Value::parse(body, nullptr, false);
  if (!value.is_object()) return {.problem = "it is not a JSON object"};
  for (const char* key : {"status", "currency"}) {
    if (!value[key].is_string()) return {.problem = fmt::format("it has no {}", key)};
  }
  if (!IsInt64(value["amount_minor"])) return {.problem = "it has no whole amount_minor"};
  const Value refunded = value["refunded_minor"];
  if (!refunded.is_null() && !IsInt64(refunded)) return {.problem = "its refunded_minor is not a whole number"};
  const auto text = [&](const char* key) { return value[key].is_string() ? value[key].get<std::string>() : ""; };
  return {.kind = ChannelAnswer::Kind::kFound,
          .status = text("status"),
          .amount_minor = value["amount_minor"],
          .refunded_minor = refunded.is_null() ? 0 : refunded.get<int64_t>(),
          .currency = text("currency"),
          .merchant_ref = text("merchant_ref"),
          .channel_ref = text("channel_ref")};
}

Event ReviewEvent(std::string_view channel, std::string_view tenant, const Difference& difference) {
  const ShownDifference shown{difference, channel, tenant};
  Value fields = ObjectWithRoom();
  AddFields(fields, shown, {DiffField::kChannel, DiffField::kTenant});
  fields["diff_id"] = difference.id;
  fields["diff_version"] = difference.version;
  AddFields(fields, shown, FindingFields());
  fields["reason"] = difference.note;
  return MakeEvent(fmt::format("diff-{}-v{}", difference.id, difference.version), "difference.needs_review", fields);
}

Event ManyForReviewEvent(std::string_view channel, const ManyForReview::Likeness& likeness, const ManyForReview& many) {
  const Value fields = {{"channel", channel},
                        {"tenant", likeness.tenant},
                        {"date", FormatDate(likeness.date)},
                        {"type", Name(likeness.type)},
                        {"risk", Name(RiskOf(likeness.type))},
                        {"count", many.count},
                        {"currency", likeness.currency.code()},
                        {"at_risk_minor", many.at_risk_minor},
                        {"first_diff_id", many.first_id},
                        {"last_diff_id", many.last_id},
                        {"reason", many.reason}};
  return MakeEvent(fmt::format("diffs-{}-v{}", many.first_id, many.first_version), "difference.many_need_review",
                   fields);
}

Event RepairAppliedEvent(std::string_view request, int64_t diff_id, ReconDate date, std::string_view requested_by) {
  Value fields = Value::parse(request);
  fields["diff_id"] = diff_id;
  fields["date"] = FormatDate(date);
  fields["requested_by"] = requested_by;
  return MakeEvent("repair-" + fields["repair_no"].get<std::string>(), "repair.applied", fields);
}

}  // namespace reckon::json
