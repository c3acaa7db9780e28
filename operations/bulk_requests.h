#pragma once

#include "domain/journal.h"
#include "operations/approvals.h"
#include "store/bulk_decisions.h"

// What a second person is asked to approve of a bulk decision, and the words for it.
namespace reckon::operations {

// Inside a transaction: stores it in the caller's name and, unless it is allowed alone, asks for approval.
// `lines` is the sum of the journals that it publishes, if it does.
store::BulkDecision StoreBulkDecision(store::Connection& db, const Caller& caller, store::BulkDecision bulk,
                                      std::span<const store::BulkMember> members,
                                      std::span<const JournalLine> lines = {});

// "12.30 EUR and 5.00 USD"
std::string DescribeAmounts(const Amounts& amounts_minor);
// "600 differences of 240.00 CNY"
std::string DescribeMembers(int64_t count, const Amounts& total_minor);
// "2 are closed, 1 has changed". It leaves out those that wait or were decided.
std::string DescribeOutcomes(const std::map<store::MemberOutcome, int64_t>& counts);

extern const ApprovalKind kBulkApproval;

}  // namespace reckon::operations
