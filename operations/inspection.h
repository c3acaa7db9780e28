#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/repair_plan.h"
#include "operations/access.h"
#include "store/differences.h"
#include "store/repair_counts.h"
#include "store/repairs.h"
#include "store/summary.h"
#include "store/tasks.h"

// What people look at. Nothing here changes anything.
namespace reckon::operations {

struct Evidence {
  Record record;
  SourceFile file;
  // Empty for a record from a live feed or a workbook.
  std::string raw_line;
  // Set only for the records of an order, which may lie on several channels.
  std::string channel;
};

struct DifferenceDetails {
  std::string channel;
  Difference difference;
  // The statement's row and the merchant's record come first, if there are such.
  std::vector<Evidence> evidence;
  std::vector<engine::Repair> repairs;
  std::vector<store::AuditEntry> history;
};

// Throws NotFound unless the caller can see it. Further records of tenants that the caller cannot see are left out.
DifferenceDetails InspectDifference(Resources& resources, const Caller& caller, int64_t id);

struct DayStatus {
  ReconDate date;
  // Every revision, oldest first. The last may be a draft.
  std::vector<store::Batch> batches;
  // Of the latest revision.
  std::vector<store::Task> tasks;
  std::vector<SourceFile> files;
  // Of the current revision.
  Totals outcomes;
  std::vector<store::DifferenceTotal> differences;
  // Why the last look at the source, for a changed statement, failed.
  std::string look_problem;
  // As RecordCaveats words it.
  std::string record_caveat;
  store::RepairCounts repairs;

  const store::Batch* current() const;
  int64_t Count(std::optional<Side> side, std::optional<Outcome> outcome) const;
  int64_t OpenDifferences(std::optional<Risk> risk = std::nullopt) const;
  // A few words on what the day waits for, or why it failed.
  std::string Remark() const;
};

// One for every day of the range, run or not.
std::vector<DayStatus> InspectDays(Resources& resources, const std::string& channel, ReconDate from, ReconDate to);

// What a repair stage would do about the day's open differences if the channel bore each one out. It asks nobody.
std::vector<engine::PlannedRepair> PreviewRepairs(Resources& resources, const std::string& channel, ReconDate date);

}  // namespace reckon::operations
