#pragma once

#include <optional>

#include "engine/difference_chain.h"

// An undo or a rebuild brings back the decisions that only the mistake has ended.
namespace reckon::engine {

// The earlier decision that is about the records as they are again. Null if there is none.
const Difference* DecisionToReturnTo(const DifferenceChain& chain, const Correction& correction,
                                     const Finding& finding);

// The rules run before a decision is back, so they may have taken its record, and `by_rule` is what they made of it.
// Returns the finding that brings the decision back. The rules then run again, and leave the record alone.
std::optional<Finding> FindingThatRuleHides(const DifferenceChain& chain, const Correction& correction,
                                            const Group& group, const Finding& by_rule, const MatchRules& rules);

}  // namespace reckon::engine
