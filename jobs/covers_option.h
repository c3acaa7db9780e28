#pragma once

#include "domain/errors.h"
#include "domain/record_versions.h"
#include "jobs/command.h"

namespace reckon::jobs {

// The days of --covers, which is FROM..TO or one day.
inline std::optional<CoveredDays> CoveredDaysOf(const Invocation& call) {
  const auto range = call.Text("--covers");
  if (!range) return std::nullopt;
  const size_t dots = range->find("..");
  const auto from = ParseDate(range->substr(0, dots));
  const auto to = dots == std::string::npos ? from : ParseDate(range->substr(dots + 2));
  if (!from || !to || *to < *from) throw UsageError("--covers must be a range of days such as 2026-08-18..2026-08-20");
  return CoveredDays{*from, *to};
}

}  // namespace reckon::jobs
