#include "engine/mass_opening.h"

#include <fmt/core.h>

#include <algorithm>

#include "domain/no_repair_suits.h"
#include "domain/repair_strategies.h"

namespace reckon::engine {
namespace {

bool OpensForRepairPass(const DiffChange& step) {
  return (step.event == DiffEvent::kOpen || step.event == DiffEvent::kReopen) && step.after.status == DiffStatus::kInit;
}

}  // namespace

void OpenForPeopleIfMany(std::span<DiffChange> steps, double share) {
  const auto opened = static_cast<double>(std::ranges::count_if(steps, OpensForRepairPass));
  if (opened <= share * kMostOpenedOnOrdinaryDay) return;
  for (DiffChange& step : steps) {
    Difference& difference = step.after;
    if (!OpensForRepairPass(step) || AutomaticActionFor(difference.finding)) continue;
    difference.status = NextStatus(difference.status, DiffEvent::kSendToPeople).value();
    difference.note = NoRepairSuits(difference.finding.type);
    step.reason = fmt::format("{}; {}", step.reason, difference.note);
  }
}

}  // namespace reckon::engine
