#include "engine/undo_scope.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <vector>

namespace reckon::engine {
namespace {

// If a wrong file came twice, the second may have kept a difference open when the first was undone.
Instant StartOfMistake(const PastImport& undone, std::span<const PastImport> alike) {
  std::vector<PastImport> undone_before;
  std::ranges::copy_if(alike, std::back_inserter(undone_before), [&](const PastImport& other) {
    return other.undone_at && (!undone.reach || other.MayHaveRecordsOf({undone.reach->first, undone.reach->last}));
  });
  std::ranges::sort(undone_before, std::greater(), &PastImport::imported_at);
  Instant start = undone.imported_at;
  for (const PastImport& other : undone_before) {
    if (other.undone_at >= start) start = std::min(start, other.imported_at);
  }
  return start;
}

std::map<ReconDate, Instant> LatestWordUntil(const PastImport& undone, std::span<const PastImport> alike,
                                             ReconDate start_date) {
  std::map<ReconDate, Instant> until;
  if (!undone.speaks_for) return until;
  for (ReconDate day = std::max(undone.speaks_for->first, start_date); day <= undone.speaks_for->last; ++day)
    until[day] = Instant::max();
  for (const PastImport& later : alike) {
    if (later.undone_at || later.imported_at < undone.imported_at || !later.speaks_for) continue;
    for (auto& [day, time] : until) {
      if (later.speaks_for->Contains(day)) time = std::min(time, later.imported_at);
    }
  }
  return until;
}

}  // namespace

Correction CorrectionForUndo(const PastImport& undone, std::span<const PastImport> alike, ReconDate start_date) {
  return {.cause = fmt::format("the undoing of import {}", undone.id),
          .since = StartOfMistake(undone, alike),
          .file_ids = {undone.id},
          .latest_word_until = LatestWordUntil(undone, alike, start_date),
          .of_records = undone.of_records};
}

Coverage DeclaredOnlyBy(const PastImport& undone, std::span<const PastImport> alike) {
  if (!undone.declares) return {};
  Coverage by_others;
  for (const PastImport& other : alike) {
    if (!other.undone_at && other.declares) by_others.Add(*other.declares);
  }
  return Coverage(*undone.declares).Without(by_others);
}

std::set<ReconDate> DaysTouchedBy(const Coverage& lost, const MatchRules& rules) {
  std::set<ReconDate> days;
  for (const Span& span : lost.spans()) {
    const ReconDate last = DateOf(span.end - Duration(1), rules.zone);
    for (ReconDate day = std::max(DateOf(span.begin, rules.zone), rules.start_date - 1); day <= last; ++day)
      days.insert(day);
  }
  return days;
}

std::set<ReconDate> DaysToJudgeAgain(const PastImport& undone, const Correction& correction,
                                     std::set<ReconDate> changed_days, DateRange version_days,
                                     std::span<const ReconDate> days_with_records, int lookback_days) {
  std::set<ReconDate> days = std::move(changed_days);
  for (const auto& [day, until] : correction.latest_word_until) days.insert(day);
  // It may have had more records under an earlier mapping.
  if (undone.reach) {
    version_days.Include(undone.reach->first);
    version_days.Include(undone.reach->last);
  }
  // Later files may have replaced its records, and the groups that had differences for them may lie on a day nearby.
  for (const ReconDate day : days_with_records) {
    if (!version_days.Contains(day)) continue;
    for (ReconDate near = day - lookback_days; near <= day + lookback_days; ++near) days.insert(near);
  }
  return days;
}

// An export that holds a record for another day than its own is replaced by the exports of that one.
DateRange DaysOfFilesAbout(DateRange version_days, std::span<const PastImport> imports) {
  DateRange near = version_days;
  for (const PastImport& import : imports) {
    if (!import.of_records || !import.speaks_for || !import.MayHaveRecordsOf(version_days)) continue;
    near.Include(import.speaks_for->first);
    near.Include(import.speaks_for->last);
  }
  return near;
}

Correction CorrectionForRebuild(bool regroups) {
  return {.cause = "a rebuild", .of_records = true, .holds_waiting_repairs = true, .regroups = regroups};
}

Coverage MoveToZone(const Coverage& days, absl::TimeZone from, absl::TimeZone to) {
  Coverage moved;
  for (const Span& span : days.spans())
    moved.Add(CoveredDays{DateOf(span.begin, from), DateOf(span.end - Duration(1), from)}.In(to));
  return moved;
}

}  // namespace reckon::engine
