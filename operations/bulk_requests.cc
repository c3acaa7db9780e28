#include "operations/bulk_requests.h"

#include <fmt/format.h>

#include "messages/value.h"
#include "operations/bulk_applying.h"
#include "operations/bulk_journals.h"
#include "operations/journals.h"

namespace reckon::operations {
namespace {

using store::BulkDecision;
using store::Connection;
using store::MemberOutcome;

std::string SummaryOf(const BulkDecision& bulk, std::span<const JournalLine> lines) {
  if (bulk.action == kPublishJournals)
    return fmt::format("publish {}: {}", bulk.selection, fmt::join(Pluck(lines, DescribeJournalLine), ", "));
  return fmt::format("{} {} ({})", bulk.action, DescribeMembers(bulk.count, bulk.total_minor), bulk.selection);
}

std::string ContentOf(const BulkDecision& bulk, std::span<const JournalLine> lines) {
  json::Value content;
  content["bulk_id"] = bulk.id;
  content["action"] = bulk.action;
  content["channel"] = bulk.channel->name;
  content["reason"] = bulk.reason;
  if (bulk.ticket) content["ticket"] = *bulk.ticket;
  content["selection"] = bulk.selection;
  content["count"] = bulk.count;
  for (const auto& [currency, minor] : bulk.total_minor) content["totals"].push_back(FormatMoney(minor, currency));
  for (const JournalLine& line : lines) content["lines"].push_back(DescribeJournalLine(line));
  content["members_sha256"] = bulk.digest;
  return json::Dump(content);
}

// A member that has changed is skipped, so that a busy channel cannot keep a large request from ever being approved.
bool Stands(Resources&, Connection& db, const Approval& approval) {
  const int64_t id = store::BulkDecisionOf(db, approval).id;
  return approval.action == kPublishJournals ? store::AnyJournalIsProposed(db, id) : store::AnyMemberIsAsSeen(db, id);
}

void RequireSameMembers(Resources&, Connection& db, const Approval& approval) {
  const auto members = store::MembersOf(db, store::BulkDecisionOf(db, approval).id);
  if (json::Value::parse(approval.content).at("members_sha256").get<std::string>() != store::DigestOf(members))
    throw StaleVersion(fmt::format("the stored members are not those of request {}", approval.id));
}

void FollowUp(Resources& resources, const Runs& runs, const Approval& approval) {
  const BulkDecision bulk = store::BulkDecisionOf(*resources.pool().Get(), approval);
  StartApplying(resources, runs, bulk);
}

}  // namespace

const ApprovalKind kBulkApproval{"bulk", Stands, RequireSameMembers, FollowUp};

BulkDecision StoreBulkDecision(Connection& db, const Caller& caller, BulkDecision bulk,
                               std::span<const store::BulkMember> members, std::span<const JournalLine> lines) {
  bulk.requested_by = caller.name;
  bulk.signed_in = caller.signed_in;
  const store::Channel& channel = *bulk.channel;
  bulk = store::ReadBulkDecision(db, channel, store::InsertBulkDecision(db, bulk, members));
  const std::string summary = SummaryOf(bulk, lines);
  store::Audit(db, channel.id, caller.name, "bulk_decision",
               fmt::format("bulk decision {}: {}, members {}: {}", bulk.id, summary, bulk.digest, bulk.reason));
  if (bulk.allowed_alone) return bulk;

  ApprovalRequest request{.kind = std::string(kBulkApproval.name),
                          .channel = &channel,
                          .tenant = bulk.tenant,
                          .action = bulk.action,
                          .summary = summary,
                          .reason = bulk.reason,
                          .content = ContentOf(bulk, lines)};
  if (bulk.total_minor.size() == 1) {
    request.currency = bulk.total_minor.begin()->first;
    request.amount_minor = bulk.total_minor.begin()->second;
  }
  store::LinkBulkToApproval(db, bulk.id, RequestApproval(db, caller, request).id);
  return store::ReadBulkDecision(db, channel, bulk.id);
}

std::string DescribeAmounts(const Amounts& amounts_minor) {
  const auto texts = Pluck(amounts_minor, [](const auto& money) { return FormatMoney(money.second, money.first); });
  return fmt::format("{}", fmt::join(texts, " and "));
}

std::string DescribeMembers(int64_t count, const Amounts& total_minor) {
  return fmt::format("{} difference{}{}{}", count, count == 1 ? "" : "s", total_minor.empty() ? "" : " of ",
                     DescribeAmounts(total_minor));
}

std::string DescribeOutcomes(const std::map<MemberOutcome, int64_t>& counts) {
  std::vector<std::string> parts;
  const auto add = [&](MemberOutcome outcome, std::string_view of_one, std::string_view of_many) {
    if (const auto found = counts.find(outcome); found != counts.end())
      parts.push_back(fmt::format("{} {}", found->second, found->second == 1 ? of_one : of_many));
  };
  add(MemberOutcome::kClosed, "is closed", "are closed");
  add(MemberOutcome::kChanged, "has changed", "have changed");
  add(MemberOutcome::kAwaitsApproval, "awaits approval of another request", "await approval of another request");
  add(MemberOutcome::kNotAllowed, "does not allow the action", "do not allow the action");
  add(MemberOutcome::kMayBeBooked, "may be booked already", "may be booked already");
  add(MemberOutcome::kOrderPaid, "is of an order that is paid already", "are of orders that are paid already");
  add(MemberOutcome::kReturned, "has a refund, reversal or chargeback", "have a refund, reversal or chargeback");
  add(MemberOutcome::kRuleMatch, "was matched or parted by a rule", "were matched or parted by a rule");
  add(MemberOutcome::kHandledBefore, "was repaired or decided before", "were repaired or decided before");
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace reckon::operations
