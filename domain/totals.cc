#include "domain/totals.h"

#include <fmt/core.h>

namespace reckon {

ReadTotals SumOverOutcomes(const Totals& totals) {
  ReadTotals sums;
  for (const auto& [key, tally] : totals) sums[{key.side, key.currency}] += tally;
  return sums;
}

std::vector<std::string> FindConservationFaults(const ReadTotals& read, const Totals& outcomes) {
  std::vector<std::string> faults;
  ReadTotals unaccounted = read;
  for (const auto& [key, tally] : outcomes) {
    const bool undecided = key.outcome == Outcome::kLeftOver && tally != Tally{};
    if (undecided || tally.count < 0) {
      faults.push_back(fmt::format("{} {} records in {} are counted as {}", tally.count, Name(key.side),
                                   key.currency.code(), Name(key.outcome)));
    }
    unaccounted[{key.side, key.currency}] += -tally;
  }
  for (const auto& [key, tally] : unaccounted) {
    if (tally == Tally{}) continue;
    faults.push_back(fmt::format("the {} side's records and their outcomes differ by {} records and {}",
                                 Name(key.first), tally.count, FormatMoney(tally.amount_minor, key.second)));
  }
  return faults;
}

}  // namespace reckon
