#pragma once

#include "operations/access.h"
#include "store/bulk_decisions.h"

// The journals that a bulk `ignore` proposes are published by one further bulk decision, with one approval.
namespace reckon::operations {

inline constexpr std::string_view kPublishJournals = "publish-journals";

// Inside a transaction. It takes those that are proposed and await no approval, and is empty if there is none.
std::optional<store::BulkDecision> AskToPublishJournals(Resources& resources, store::Connection& db,
                                                        const Caller& caller, const store::BulkDecision& accepted,
                                                        const std::string& reason);

// The same, for when whoever decided was not signed in, or the request was rejected. Throws DiffConflict for none.
store::BulkDecision SubmitJournals(Resources& resources, const Caller& caller, const store::BulkDecision& accepted,
                                   const std::string& reason);

}  // namespace reckon::operations
