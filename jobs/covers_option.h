#pragma once

#include "domain/errors.h"
#include "domain/record_versions.h"
#include "jobs/command.h"

namespace reckon::jobs {

// The days of --covers, which is FROM..TO or one day.
inline std::optional<CoveredDays> CoveredDaysOf(const Invocation& call) {
  const auto days = call.Days("--covers");
  return days ? std::optional(CoveredDays{days->from, days->to}) : std::nullopt;
}

}  // namespace reckon::jobs
