#include "engine/repair_plan.h"

#include "domain/lists.h"
#include "domain/withheld_repairs.h"

namespace reckon::engine {
namespace {

using Step = RepairDecision::Step;

bool WouldBookMoney(const RepairDecision& decision) {
  return decision.step == Step::kRepair && BooksMoney(*decision.action);
}

std::optional<std::string_view> NoteOf(Reconsidered which) {
  return which == Reconsidered::kWithheld ? std::optional(kRunWithoutRepairs) : std::nullopt;
}

}  // namespace

DifferenceSelection WaitingForReview(ReconDate date, Reconsidered which) {
  return {{DiffStatus::kWaitManualReview}, date, NoteOf(which)};
}

void PlanRepairs(RepairStore& store, const RepairSettings& settings, const DifferenceSelection& selection,
                 OtherBookings& bookings, const std::function<void(std::vector<PlannedRepair>&)>& visit,
                 bool as_if_allowed) {
  const std::vector<int64_t> ids = store.IdsToPlan(selection);
  if (ids.empty()) return;
  const Completeness completeness = store.ReadView().completeness;
  // By day, and by whether they are those of its live rows.
  std::map<std::pair<ReconDate, bool>, DayFacts> days;
  const auto facts_for = [&](const Finding& finding) -> const DayFacts& {
    LiveStore* live = finding.lead().is_live ? store.live() : nullptr;
    const auto [day, is_new] = days.try_emplace({finding.date, live != nullptr});
    // Counting a bad day takes seconds, and only guards look at the counts.
    if (is_new && settings.guards != nullptr)
      day->second = live != nullptr ? live->ReadRecentFacts(finding.date) : store.ReadDayFacts(finding.date);
    day->second.repairs_allowed |= as_if_allowed;
    return day->second;
  };

  // The scan for other bookings costs the same for one payment as for thousands, so these are gathered across pages.
  constexpr size_t kPaymentsPerScan = 20'000;
  std::vector<PlannedRepair> to_book;
  const auto scan_and_visit = [&] {
    bookings.CatchUp(store);
    for (auto& [difference, decision] : to_book) {
      if (auto objection = bookings.ObjectionToAutomation(difference.finding)) {
        decision = {Step::kPeople, decision.action, *std::move(objection)};
      }
    }
    visit(to_book);
    to_book.clear();
  };

  InSlices(ids, [&](auto slice) {
    std::vector<Difference> differences = store.DifferencesAmong(slice, selection);
    const auto facts = store.ReadDiffFacts(differences);
    const auto paid =
        settings.find_paid_orders ? settings.find_paid_orders(differences) : std::map<int64_t, std::string>();
    std::vector<PlannedRepair> page;
    for (size_t i = 0; i < differences.size(); ++i) {
      RepairDecision decision = DecideRepair(differences[i], facts[i], facts_for(differences[i].finding),
                                             settings.guards, settings.rules, completeness);
      if (paid.contains(differences[i].id)) decision = {Step::kPeople, decision.action, paid.at(differences[i].id)};
      const bool books = WouldBookMoney(decision);
      if (books) bookings.Watch(differences[i].finding);
      (books ? to_book : page).push_back({std::move(differences[i]), std::move(decision)});
    }
    visit(page);
    if (to_book.size() >= kPaymentsPerScan) scan_and_visit();
  });
  if (!to_book.empty()) scan_and_visit();
}

void ReconsiderDay(RepairStore& store, const RepairSettings& settings, ReconDate date, OtherBookings& bookings,
                   Reconsidered which) {
  PlanRepairs(store, settings, WaitingForReview(date, which), bookings, [&](std::vector<PlannedRepair>& page) {
    std::vector<DiffChange> changes;
    for (auto& [difference, decision] : page) {
      if (decision.step == Step::kPeople) continue;
      difference.unanswered = 0;
      changes.push_back(Advance(std::move(difference), DiffEvent::kReconsider, "the repair stage runs again"));
    }
    store.TryChanges(std::move(changes));
  });
}

std::vector<PlannedRepair> PlanDryRun(RepairStore& store, const RepairSettings& settings, ReconDate date,
                                      Reconsidered which) {
  RepairSpending spending = store.ReadSpending(date);
  std::vector<PlannedRepair> plan;
  const auto take = [&](std::vector<PlannedRepair>& page) {
    for (PlannedRepair& planned : page) {
      if (planned.decision.step == Step::kRepair) {
        const Record& billed = *planned.difference.finding.channel;
        const auto objection = spending.ObjectionToOneMore(billed, *settings.guards);
        if (objection) planned.decision = {Step::kPeople, planned.decision.action, *objection};
        if (!objection) spending.Add(billed);
      }
      plan.push_back(std::move(planned));
    }
  };
  using enum DiffStatus;
  OtherBookings bookings(settings.rules);
  PlanRepairs(store, settings, {{kInit, kAutoRepairing, kAutoRepairFailed, kWaitManualReview}, date, NoteOf(which)},
              bookings, take,
              /*as_if_allowed=*/true);
  return plan;
}

}  // namespace reckon::engine
