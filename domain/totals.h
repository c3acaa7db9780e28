#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "domain/money.h"
#include "domain/verdict.h"

namespace reckon {

struct TotalKey {
  Side side;
  Currency currency;
  Outcome outcome;

  auto operator<=>(const TotalKey&) const = default;
};

// Amounts are signed: money in is positive.
using Totals = std::map<TotalKey, Tally>;
using ReadTotals = std::map<std::pair<Side, Currency>, Tally>;

inline Tally TallyOf(const RecordFigures& record) { return {1, record.signed_amount_minor()}; }

ReadTotals SumOverOutcomes(const Totals& totals);

// One sentence for each side and currency whose outcomes do not add up to what was read. Empty when all is well.
std::vector<std::string> FindConservationFaults(const ReadTotals& read, const Totals& outcomes);

}  // namespace reckon
