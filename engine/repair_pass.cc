#include "engine/repair_pass.h"

#include <fmt/core.h>

#include <utility>

#include "domain/lists.h"

namespace reckon::engine {
namespace {

using Step = RepairDecision::Step;
using enum DiffStatus;

// Each write is a transaction, and on a bad day has one event for all of a type.
constexpr size_t kStepsPerWrite = 9'000;

}  // namespace

RepairPassResult RepairPass::Run(bool without_repairs) {
  if (settings_.guards != nullptr && !without_repairs) {
    const std::vector<Repair> pending = store_.PendingRepairs();
    surroundings_.RepairInParallel(pending.size(), [&](size_t i) { repairer_.Send(pending[i]); });
  }
  PlanRepairs(store_, settings_, {{kInit, kAutoRepairing, kAutoRepairFailed, kManualRepairing}}, bookings_,
              [&](std::vector<PlannedRepair>& page) { TakePage(page, without_repairs); });
  WriteGathered();
  surroundings_.AwaitWrites();
  EscalateUnconfirmed();
  return {repairer_.applied(), repairer_.failed(), sent_to_people_, NextFollowUp()};
}

RepairDecision RepairPass::DecideOnRequest(const Difference& difference) const {
  if (settings_.guards == nullptr) return {.reason = "the channel has no payment service configured"};
  if (!difference.requested_action) return {.reason = "the records changed after the repair was asked for"};
  return {Step::kRepair, difference.requested_action};
}

void RepairPass::TakePage(std::vector<PlannedRepair>& page, bool without_repairs) {
  surroundings_.ThrowIfStopped();
  std::vector<PlannedRepair> repairs;
  for (auto& [difference, decision] : page) {
    if (difference.status == kManualRepairing) decision = DecideOnRequest(difference);
    if (decision.step == Step::kRepair) {
      if (BooksMoney(*decision.action)) bookings_.Watch(difference.finding);
      if (!without_repairs) repairs.push_back({std::move(difference), decision});
    } else if (decision.step == Step::kPeople) {
      gathered_.push_back(Advance(std::move(difference), DiffEvent::kSendToPeople, decision.reason));
      ++sent_to_people_;
    } else if (difference.note != decision.reason) {
      gathered_.push_back(Advance(std::move(difference), DiffEvent::kWait, decision.reason));
    }
  }
  // Repairs may take long, and nothing is to wait for them.
  if (gathered_.size() >= kStepsPerWrite || !repairs.empty()) WriteGathered();
  surroundings_.RepairInParallel(
      repairs.size(), [&](size_t i) { repairer_.Attempt(repairs[i].difference, *repairs[i].decision.action); });
}

// On a bad day these writes are most of the work, so they run beside the reading of the next pages.
void RepairPass::WriteGathered() {
  if (gathered_.empty()) return;
  surroundings_.WriteInBackground(
      [changes = std::exchange(gathered_, {})](RepairStore& store) mutable { store.TryChanges(std::move(changes)); });
}

void RepairPass::EscalateUnconfirmed() {
  const std::string reason =
      fmt::format("the payment service applied the repair, but the merchant's records did not show it within {}",
                  FormatDuration(settings_.confirm_within));
  const auto escalate = [&](const Difference& difference) {
    return Advance(difference, DiffEvent::kSendToPeople, reason);
  };
  InSlices(store_.UnconfirmedAppliedBy(store_.Now() - settings_.confirm_within),
           [&](std::span<const Difference> slice) {
             sent_to_people_ += std::ssize(store_.TryChanges(Pluck(slice, escalate)));
           });
}

std::optional<Duration> RepairPass::NextFollowUp() {
  if (!store_.PendingRepairs().empty() ||
      store_.AnyDifference({{kAutoRepairing, kAutoRepairFailed, kManualRepairing}})) {
    return Duration::zero();
  }
  const std::optional<Instant> oldest = store_.OldestUnconfirmed();
  if (!oldest) return std::nullopt;
  return std::max(*oldest + settings_.confirm_within - store_.Now(), Duration::zero());
}

}  // namespace reckon::engine
