#include <absl/strings/str_cat.h>

#include <algorithm>

#include "domain/linked_verdict.h"
#include "domain/rules/passes.h"
#include "domain/rules/rule.h"

namespace reckon {
namespace {

// Where payers do not choose it, another reference is a fault, unless the rule has found ours in some spelling.
// So equal amounts never hide a lost order.
bool KeysConflict(const RecordView& theirs, const RecordView& ours, std::string_view name, const MatchRules& rules) {
  if (rules.payers_choose_references || KeyOf(theirs, rules.keys).keyless || KeyOf(ours, rules.keys).keyless)
    return false;
  if (!rules.passes) return true;
  const auto rule = std::ranges::find(rules.passes->rules, name, &Rule::name);
  return rule == rules.passes->rules.end() || !rule->FindsQuotes();
}

}  // namespace

RuleVerdict JudgeRuleMatch(const RecordPool& loose, const RuleMatch& match, const MatchRules& rules) {
  if (match.members.size() == 1) return {.outcome = Outcome::kNoMatchNeeded};
  absl::InlinedVector<RecordView, 2> records;
  for (const RecordPool::Index member : match.members) records.push_back(loose[member]);
  Group group;
  group.members.reserve(records.size());
  for (const RecordView& record : records) group.members.push_back(&record);
  const bool keys_conflict = KeysConflict(records.front(), records.back(), match.rule, rules);
  group.verdict = JudgeLinked(group.members, keys_conflict, rules);
  if (group.verdict.outcome == Outcome::kMatched) return {};

  Finding finding = FindingOf(group);
  finding.date = records.front().date;
  finding.rule = match.rule;
  finding.explanation = absl::StrCat(finding.explanation, finding.explanation.empty() ? "" : "; ", match.evidence);
  return {Outcome::kDifference, std::move(finding)};
}

}  // namespace reckon
