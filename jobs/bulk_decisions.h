#pragma once

#include "jobs/session.h"
#include "operations/bulk_decisions.h"

// Bulk decisions at the command line, for `resolve --all`, `approvals approve` and `bulk`.
namespace reckon::jobs {

Exit ResolveAll(const Invocation& call, const operations::Resolution& resolution);

// Waits until what is allowed is applied and its repairs are sent, and prints the result.
Exit FollowBulkDecision(const Invocation& call, Session& session, operations::BulkDecision bulk);

void PrintBulkDecision(const Invocation& call, Resources& resources, const operations::BulkDecision& bulk);

// In JSON an object of minor units by currency, and elsewhere "12.30 EUR and 5.00 USD".
Cell AmountsCell(OutputFormat format, const Amounts& amounts_minor);

}  // namespace reckon::jobs
