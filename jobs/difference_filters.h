#pragma once

#include "jobs/command.h"
#include "operations/causes.h"

// The options that pick out differences, for `diffs` and `resolve --all`.
namespace reckon::jobs {

std::vector<Option> WithFilterOptions(std::vector<Option> options);
// Besides --channel.
bool HasFilter(const Invocation& call);
// Throws UsageError without --channel.
operations::Selection SelectionOf(const Invocation& call);

}  // namespace reckon::jobs
