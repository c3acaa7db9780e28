#include "console/views.h"

#include "messages/difference_fields.h"
#include "messages/record_fields.h"

namespace reckon::console {
namespace {

Json ShowCell(const json::Cell& cell) {
  const auto& value = cell.value();
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* number = std::get_if<int64_t>(&value)) return *number;
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* amount = std::get_if<json::Amount>(&value)) return Json::Money(amount->minor, amount->currency);
  if (const auto* names = std::get_if<json::NameList>(&value)) return Json::List(*names);
  return {};
}

template <class Subject, class SubjectField>
std::vector<Json::Member> MembersOf(const Subject& subject, std::initializer_list<SubjectField> fields) {
  return Pluck(fields, [&](SubjectField field) {
    return Json::Member(json::WithoutMinor(Name(field)), ShowCell(CellOf(subject, field)));
  });
}

}  // namespace

Json ShowUser(const operations::User& user) {
  return Json::Object({{"name", user.name},
                       {"role", user.role},
                       {"channels", Json::List(user.channels)},
                       {"tenants", Json::List(user.tenants)},
                       {"disabled", user.disabled},
                       {"has_password", !user.password_hash.empty()},
                       {"created_at", user.created_at}});
}

Json ShowDay(const operations::DayGlance& day) {
  const auto known = [&](int64_t count) { return day.reconciled ? Json(count) : Json(); };
  return Json::Object({{"channel", day.channel->name},
                       {"date", day.date},
                       {"state", day.batch ? Json(day.batch->state) : Json("NOT_RUN")},
                       {"batch_no", day.batch ? Json(day.batch->batch_no) : Json()},
                       {"bill_missing", day.bill_missing},
                       {"remark", day.remark},
                       {"statement_records", known(day.statement_records)},
                       {"matched", known(day.matched)},
                       {"suspended", known(day.suspended)},
                       {"open_differences", day.open_differences},
                       {"open_p0", day.open_p0}});
}

Json ShowFile(const SourceFile& file) {
  return Json::Object({{"id", file.id},
                       {"name", file.name},
                       {"bytes", file.size},
                       {"sha256", file.sha256},
                       {"verified_checksum", file.verified_checksum}});
}

Json ShowTally(Tally tally, Currency currency) {
  return Json::Object({{"count", tally.count}, {"amount", Json::Money(tally.amount_minor, currency)}});
}

Json ShowRecord(const Record& record) {
  using enum json::RecordField;
  return Json::ObjectOf(
      MembersOf(record, {kSide, kKind, kStatus, kMerchantRef, kChannelRef, kOrderRef, kAccount, kPaymentId, kTenant,
                         kBizType, kAmountMinor, kFeeMinor, kTime, kDate, kLine, kParty, kText}));
}

Json ShowDifference(const Config& config, const operations::ListedDifference& listed) {
  using enum json::DiffField;
  const json::ShownDifference shown{listed.difference, listed.channel->name, listed.channel->tenant, listed.owner};
  auto members = MembersOf(shown, {kId,
                                   kVersion,
                                   kChannel,
                                   kDate,
                                   kRunType,
                                   kType,
                                   kRisk,
                                   kStatus,
                                   kKind,
                                   kMerchantRef,
                                   kChannelRef,
                                   kTenant,
                                   kBizType,
                                   kChannelAmountMinor,
                                   kInternalAmountMinor,
                                   kAtRiskMinor,
                                   kOwner,
                                   kTicket,
                                   kNote,
                                   kOpenedAt});
  members.emplace_back("overdue", operations::IsOverdue(config, listed.difference));
  members.emplace_back("awaits_approval", listed.awaits_approval);
  return Json::ObjectOf(members);
}

Json ShowDifferences(const Config& config, const std::vector<operations::ListedDifference>& listed) {
  return Json::List(listed, [&](const auto& one) { return ShowDifference(config, one); });
}

Json ShowApproval(const operations::Caller& caller, const operations::Approval& a) {
  return Json::Object({{"id", a.id},
                       {"kind", a.kind},
                       {"state", a.state},
                       {"channel", a.channel->name},
                       {"diff_id", a.diff_id},
                       {"action", a.action},
                       {"amount", a.currency ? Json::Money(a.amount_minor, *a.currency) : Json()},
                       {"summary", a.summary},
                       {"reason", a.reason},
                       {"content", a.content},
                       {"digest", a.Digest()},
                       {"requested_by", a.requested_by},
                       {"requested_at", a.requested_at},
                       {"decided_by", a.decided_by},
                       {"decided_at", a.decided_at},
                       {"decision_reason", a.decision_reason},
                       {"can_approve", operations::MayApprove(caller, a)}});
}

Json ShowAuditEntry(const store::AuditEntry& e) {
  return Json::Object({{"id", e.id},
                       {"at", e.at},
                       {"channel", e.channel},
                       {"diff_id", e.diff_id},
                       {"version", e.version},
                       {"actor", e.actor},
                       {"action", e.action},
                       {"before", e.before},
                       {"after", e.after},
                       {"reason", e.reason}});
}

}  // namespace reckon::console
