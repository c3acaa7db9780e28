#pragma once

#include <string>
#include <vector>

#include "engine/date_range.h"
#include "store/channels.h"

namespace reckon::operations {

// What one rule did with the statements' rows of some days.
struct MatchRate {
  // Also "key" and "by hand".
  std::string rule;
  // Unset for the key, which keeps no list.
  std::optional<int64_t> matches;
  int64_t rows = 0;
  // Those among `rows` whose match is a difference.
  int64_t rows_that_differ = 0;
  // How many of its matches people have broken. They are not in `matches`.
  std::optional<int64_t> broken;
};

struct MatchRates {
  // All that the rates are shares of: the rows that need a match, and those that a rule has set aside.
  int64_t rows = 0;
  // The key first, then the rules by their rows, and last what people matched.
  std::vector<MatchRate> by_rule;
};

// Call it inside a snapshot.
MatchRates ReadMatchRates(store::Connection& db, const store::Channel& channel, engine::DateRange dates);

}  // namespace reckon::operations
