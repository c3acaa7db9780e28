#include <fmt/core.h>

#include "tests/simulation/simulation.h"

namespace reckon::simulation {
namespace {

// Each differs from the history in one thing that it lacks.
std::vector<History> SimplerThan(const History& history) {
  std::vector<History> simpler;
  for (ptrdiff_t i = std::ssize(history.steps) - 1; i >= 0; --i) {
    std::vector<Step>& steps = simpler.emplace_back(history).steps;
    steps.erase(steps.begin() + i);
  }
  for (size_t i = 0; i < history.steps.size(); ++i) {
    const Step& step = history.steps[i];
    if (step.crash_at != 0) simpler.emplace_back(history).steps[i].crash_at = 0;
    if (step.option) simpler.emplace_back(history).steps[i].option = false;
    for (ptrdiff_t entry = 0; entry < std::ssize(step.entries); ++entry) {
      std::vector<Incoming>& entries = simpler.emplace_back(history).steps[i].entries;
      entries.erase(entries.begin() + entry);
    }
  }
  return simpler;
}

}  // namespace

History Shrink(History history, const OpenDeployment& open) {
  for (;;) {
    std::vector<History> simpler = SimplerThan(history);
    const auto failing =
        std::ranges::find_if(simpler, [&](const History& h) { return Simulate(h, open).fault.has_value(); });
    if (failing == simpler.end()) return history;
    history = std::move(*failing);
  }
}

std::string ReportFailure(uint64_t seed, const History& history, const OpenDeployment& open) {
  const History shrunken = Shrink(history, open);
  return fmt::format("seed {}: {}\n{}", seed, Simulate(shrunken, open).fault.value_or("no fault"), Describe(shrunken));
}

}  // namespace reckon::simulation
