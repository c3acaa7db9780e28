#pragma once

#include <memory>

#include "tests/simulation/history.h"

namespace reckon::simulation {

// RandomHistory, with references as people mangle them, rules that change, and matches that are broken.
History HistoryWithRules(uint64_t seed);
// Many days of a bank, in any order, so that a rule pass reads only some of them. Equal payments of few payers make
// long chains of rivals.
History LongHistoryOfBank(uint64_t seed);

// None for zero. Their windows are a day or two.
std::shared_ptr<const RuleSet> PassesFor(uint32_t choice, bool is_of_bank);

}  // namespace reckon::simulation
