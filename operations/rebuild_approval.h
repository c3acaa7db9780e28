#pragma once

#include "operations/approvals.h"
#include "store/rebuilds.h"

// The second person of a rebuild that would clear more than the write-off limit.
namespace reckon::operations {

// Gives the pending request if there is one. Throws Unauthenticated unless the caller is signed in.
Approval RequestApprovalOfRebuild(Resources& resources, const Caller& caller, const store::Channel& channel,
                                  const store::Rebuild& rebuild);

extern const ApprovalKind kRebuildApproval;

}  // namespace reckon::operations
