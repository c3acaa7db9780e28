#pragma once

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <set>

#include "operations/runs.h"

namespace reckon::operations {

inline std::string BackfillId(const BackfillOptions& options) {
  const std::set<std::string> channels(options.channels.begin(), options.channels.end());
  return fmt::format("backfill/{}/{}..{}", absl::StrJoin(channels, "+"), FormatDate(options.from),
                     FormatDate(options.to));
}

}  // namespace reckon::operations
