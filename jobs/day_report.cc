#include "jobs/day_report.h"

#include <fmt/core.h>

#include "jobs/output.h"
#include "store/repair_counts.h"
#include "store/repair_permission.h"

namespace reckon::jobs {

DayReport::DayReport(Resources& resources, operations::Day day)
    : resources_(resources), day_(std::move(day)), before_(ReadProgress()) {}

DayReport::Progress DayReport::ReadProgress() const {
  const auto db = resources_.pool().Get();
  const store::Channel& channel = resources_.Channel(day_.channel);
  return {store::CurrentBatch(*db, channel, day_.date),
          store::CountRepairsOfDays(*db, channel, day_.date, day_.date)[day_.date].sent()};
}

void DayReport::Print(std::optional<store::Stage> retried_from) const {
  const Progress after = ReadProgress();
  const std::optional<store::Batch>& earlier = before_.current;
  const std::optional<store::Batch>& current = after.current;
  if (earlier && current) {
    if (current->id != earlier->id) {
      PrintProgress(fmt::format("The statement has changed, so {} replaces {}: {} rows added, {} removed, {} changed.",
                                current->batch_no, earlier->batch_no, current->changes.added, current->changes.removed,
                                current->changes.changed));
    } else if (retried_from && *retried_from <= store::Stage::kImport) {
      PrintProgress("The statement is the same, so its stored rows stay: parse and import did not run again.");
    }
  }
  if (const int64_t sent = after.repairs_sent - before_.repairs_sent; sent > 0)
    PrintProgress(fmt::format("Repairs sent: {}.", sent));
  if (resources_.config().Channel(day_.channel).guards() != nullptr &&
      !store::HasRepairsOn(*resources_.pool().Get(), resources_.Channel(day_.channel), day_.date)) {
    PrintProgress(
        fmt::format("Repairs are off for this day. `reckon run --channel {} --date {} --repair` turns them on.",
                    day_.channel, FormatDate(day_.date)));
  }
}

}  // namespace reckon::jobs
