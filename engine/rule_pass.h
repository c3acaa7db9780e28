#pragma once

#include "engine/judgements.h"
#include "engine/loose_records.h"

namespace reckon::engine {

// Brings the stored rule matches up to date, after something has changed on these days. Returns where the groups are
// that have another role now.
std::vector<GroupPlace> RunRulePass(const RuleInputs& inputs, DateRange changed, IdSource& ids);

// For each day with a statement, a word that changes whenever its rule matches may have to, although no record has:
// with the rules, or a confirmed payout.
std::map<ReconDate, std::string> RuleStampsOf(RuleStore& store, const MatchRules& rules, const ChannelView& view);
// Those that were last judged under another stamp, and are not sealed.
std::vector<ReconDate> DaysWithOtherStamp(const ChannelView& view, const std::map<ReconDate, std::string>& stamps);

}  // namespace reckon::engine
