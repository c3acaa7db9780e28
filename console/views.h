#pragma once

#include "console/json.h"
#include "operations/approvals.h"
#include "operations/overview.h"
#include "operations/users.h"
#include "store/audit_log.h"

// The schemas of openapi.json that several files of routes answer with.
namespace reckon::console {

Json ShowUser(const operations::User& user);
Json ShowDay(const operations::DayGlance& day);
Json ShowFile(const SourceFile& file);
Json ShowTally(Tally tally, Currency currency);
Json ShowRecord(const Record& record);
Json ShowDifference(const Config& config, const operations::ListedDifference& listed);
Json ShowDifferences(const Config& config, const std::vector<operations::ListedDifference>& listed);
Json ShowApproval(const operations::Caller& caller, const operations::Approval& approval);
Json ShowAuditEntry(const store::AuditEntry& entry);

}  // namespace reckon::console
