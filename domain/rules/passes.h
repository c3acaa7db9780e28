#pragma once

#include <absl/container/inlined_vector.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "domain/difference.h"
#include "domain/rules/pool.h"

// The rule passes. They work on loose records: settled ones for which the key has found no counterpart.
namespace reckon {

struct RuleMatch {
  // The rule's name. It lasts as long as the rules.
  std::string_view rule;
  // The statement's records come first. One that a rule sets aside is alone.
  absl::InlinedVector<RecordPool::Index, 4> members;
  // Why, in a few words for people.
  std::string evidence;
};

// Makes the matches one by one, so that they need not all be in memory.
void ForEachRuleMatch(const RecordPool& loose, const MatchRules& rules, const std::function<void(RuleMatch)>& visit);
// No record is in two matches, and the order of the pool plays no part.
std::vector<RuleMatch> FindRuleMatches(const RecordPool& loose, const MatchRules& rules);

struct RuleVerdict {
  // kMatched, kDifference or kNoMatchNeeded.
  Outcome outcome = Outcome::kMatched;
  // The one difference of all its records. The group of the match's first member shows it.
  std::optional<Finding> finding;
};

RuleVerdict JudgeRuleMatch(const RecordPool& loose, const RuleMatch& match, const MatchRules& rules);

// Records that may belong with one that is still loose.
struct Suggestion {
  std::string_view rule;
  // Of the other side.
  std::vector<RecordPool::Index> others;
  std::string reasons;
};

// No rule suggests records that are more days apart.
int DaysOfSuggestions(const MatchRules& rules);

// For one record of a pool in which all are still loose. The likeliest comes first, and there are at most five.
std::vector<Suggestion> SuggestFor(const RecordPool& loose, RecordPool::Index record, const MatchRules& rules);

// The same for each of the statement's records, among the records that are not `matched`. It gives `most` for each.
void ForEachSuggestion(const RecordPool& loose, const std::vector<bool>& matched, const MatchRules& rules, size_t most,
                       const std::function<void(RecordPool::Index, const Suggestion&)>& visit);

// What the passes need to see.
struct RuleReach {
  // Whether any rule can match, or set aside.
  bool any = false;
  // All such rules need two records to have the same other reference, byte for byte.
  bool only_by_other_reference = false;
  // No rule looks at records that are more days apart.
  int days = 0;
};

RuleReach ReachOf(const MatchRules& rules);
// Changes whenever the passes could give other results. Empty if there are none.
std::string DescribePasses(const MatchRules& rules);

}  // namespace reckon
