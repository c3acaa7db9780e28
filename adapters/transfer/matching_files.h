#pragma once

#include <functional>
#include <vector>

#include "adapters/transfer/name_pattern.h"
#include "adapters/transfer/transfer.h"

// Sources whose file name has wildcards. The calls throw as those of transfer.h do.
namespace reckon {

// The latest revisions among the folder's files that match, in order of name. A missing folder has none.
// `on_wait` may throw.
std::vector<MatchedName> ListMatches(const NamePattern& pattern, const std::function<void()>& on_wait);

// One result for each file that matches. A source without wildcards, or without a match, gives one result.
std::vector<ProbeResult> ProbeEach(const SourceSettings& settings, ReconDate date);

// Ready if all are, with their locations and the sum of their sizes.
ProbeResult Together(const std::vector<ProbeResult>& files);

}  // namespace reckon
