#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>

#include "domain/completeness.h"
#include "domain/coverage.h"
#include "domain/record_versions.h"
#include "engine/correction.h"
#include "engine/date_range.h"

// How far an undo or a rebuild reaches: in time, in days and in coverage.
namespace reckon::engine {

struct PastImport {
  uint32_t id = 0;
  bool of_records = false;
  Instant imported_at;
  std::optional<Instant> undone_at;
  // The days that it covers or has records of. Unset where that is not known.
  std::optional<CoveredDays> reach;
  // The days that it says are complete: those that an export covers, or a statement's.
  std::optional<CoveredDays> speaks_for;
  // The time for which it says that the merchant's records are complete.
  std::optional<Span> declares;

  bool MayHaveRecordsOf(DateRange days) const { return !reach || days.Overlaps({reach->first, reach->last}); }
};

// `alike` is the other imports of its sort, from the same source.
Correction CorrectionForUndo(const PastImport& undone, std::span<const PastImport> alike, ReconDate start_date);
// What no other import in force declares.
Coverage DeclaredOnlyBy(const PastImport& undone, std::span<const PastImport> alike);
std::set<ReconDate> DaysTouchedBy(const Coverage& lost, const MatchRules& rules);

// The days to judge again once records are taken back. `changed_days` have other records or less coverage, and the
// undone import's records have versions on `version_days`.
std::set<ReconDate> DaysToJudgeAgain(const PastImport& undone, const Correction& correction,
                                     std::set<ReconDate> changed_days, DateRange version_days,
                                     std::span<const ReconDate> days_with_records, int lookback_days);
// A file that speaks of a record with versions on `version_days` reaches one of the days returned.
DateRange DaysOfFilesAbout(DateRange version_days, std::span<const PastImport> imports);

Correction CorrectionForRebuild(bool regroups);
// The same whole days, in another zone.
Coverage MoveToZone(const Coverage& days, absl::TimeZone from, absl::TimeZone to);

}  // namespace reckon::engine
