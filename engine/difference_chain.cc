#include "engine/difference_chain.h"

#include <fmt/core.h>

#include <algorithm>

#include "domain/settled_rows.h"
#include "engine/returning_decisions.h"

namespace reckon::engine {
namespace {

bool HadRepair(const DifferenceChain& chain, const Difference& difference) {
  return std::ranges::count(chain.repaired, difference.id) > 0;
}

// A statement that lists a payment twice has a duplicate, whatever the merchant's records say.
bool WasTheStatementsOwn(const Finding& finding, const Correction& correction) {
  if (!correction.of_records || finding.type != DiffType::kDuplicateRecord) return false;
  const auto is_not_withdrawn = [&](const Record* row) { return !correction.file_ids.contains(row->file_id); };
  return std::ranges::count_if(SettledRowsOf(finding), is_not_withdrawn) > 1;
}

}  // namespace

void DifferenceChain::Append(Difference difference) {
  if (difference.status == DiffStatus::kVoid && difference.predecessor_id) return;
  if (latest) earlier.push_back(*std::move(latest));
  latest = std::move(difference);
}

std::optional<ManualMatch> DifferenceChain::MatchOfLatest() const {
  const auto found = latest && latest->closed_by_person ? matches.find(latest->id) : matches.end();
  return found != matches.end() ? std::optional(found->second) : std::nullopt;
}

bool DifferenceChain::WasRepairedInError(const Correction& correction) const {
  return correction.of_records && latest && HadRepair(*this, *latest) &&
         correction.Caused(*latest, IsOpen(latest->status) || decision_stood);
}

std::vector<DiffChange> DifferenceChain::VoidMistakes(const Correction& correction, const Finding* finding,
                                                      CorrectionEffects& effects) {
  const auto is_mistake = [&] {
    if (finding != nullptr) return DecisionToReturnTo(*this, correction, *finding) != nullptr;
    const bool stood = IsOpen(latest->status) || decision_stood;
    if (!stood && WasTheStatementsOwn(latest->finding, correction)) return false;
    return !HadRepair(*this, *latest) && correction.Caused(*latest, stood);
  };
  std::vector<DiffChange> steps;
  while (latest && is_mistake()) {
    DiffChange& step = steps.emplace_back(
        Advance(*latest, DiffEvent::kMakeVoid, fmt::format("it is void after {}", correction.cause)));
    // Its other half may not come back with it.
    if (matches.contains(latest->id)) step.after.decided_as.reset();
    effects.Note(latest->group_id, &*latest, step);
    decision_stood = false;
    if (earlier.empty()) {
      latest = step.after;
      break;
    }
    latest = std::move(earlier.back());
    earlier.pop_back();
  }
  return steps;
}

}  // namespace reckon::engine
