#include "engine/returning_decisions.h"

#include <algorithm>

#include "engine/held_records.h"

namespace reckon::engine {

const Difference* DecisionToReturnTo(const DifferenceChain& chain, const Correction& correction,
                                     const Finding& finding) {
  const Difference* later = &*chain.latest;
  if (later->closed_by_person && later->finding.fingerprint == finding.fingerprint) return nullptr;
  for (auto d = chain.earlier.rbegin(); d != chain.earlier.rend(); later = &*d++) {
    if (later->opened_at < correction.since || std::ranges::count(chain.repaired, later->id) > 0) return nullptr;
    const auto match = chain.matches.find(d->id);
    if (d->finding.fingerprint == finding.fingerprint && (d->closed_by_person || d->decided_as))
      return match == chain.matches.end() || match->second == ManualMatch::kStands ? &*d : nullptr;
  }
  return nullptr;
}

std::optional<Finding> FindingThatRuleHides(const DifferenceChain& chain, const Correction& correction,
                                            const Group& group, const Finding& by_rule, const MatchRules& rules) {
  if (chain.earlier.empty() || !group.in_rule_match || by_rule.type == DiffType::kRepairEvidenceGone)
    return std::nullopt;
  // That match was there before the correction.
  if (chain.latest->finding.fingerprint == by_rule.fingerprint) return std::nullopt;
  const RecordView& record = group.verdict.lead();
  Finding alone = FindingAlone(record);
  const Difference* decided = DecisionToReturnTo(chain, correction, alone);
  if (decided == nullptr || !IsTheSameRecord(record, decided->finding.date, rules)) return std::nullopt;
  return alone;
}

}  // namespace reckon::engine
