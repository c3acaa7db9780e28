#pragma once

#include "operations/statement_plan.h"

namespace reckon::operations {

// Sets `to_match` and `would_match` of the plan's days. It holds rows against records of the same key, as far as the
// lookback reaches.
void CountMatches(const StatementSubject& subject, const StatementPlan& plan, std::vector<StatementDay>& days);

}  // namespace reckon::operations
