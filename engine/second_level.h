#pragma once

#include <functional>

#include "engine/change_source.h"
#include "engine/live_store.h"
#include "engine/result_store.h"
#include "engine/rule_store.h"

namespace reckon::engine {

struct SecondLevelStores {
  GroupSource& groups;
  ChangeSource& changes;
  ResultStore& results;
  RuleStore& rule_matches;
  // Null for a channel that has no live rows.
  LiveStore* live = nullptr;
  // If set, it is told which hashes will be loaded next.
  std::function<void(Hashes)> read_ahead;
};

// Brings all of a channel's results to the feed's present position. Given a draft whose shards have run, it also makes
// that its day's current revision. Call it inside a transaction. `keep_going` may throw to stop it.
// docs/second-level.md says what it relies on, and what holds afterwards.
JudgementCounts RunSecondLevel(const SecondLevelStores& stores, const MatchRules& rules,
                               std::optional<uint32_t> batch_id, const std::function<void()>& keep_going);

// The same, once the store has a rule match as broken.
void JudgeBrokenMatch(const SecondLevelStores& stores, const MatchRules& rules, int64_t match_id);

// The same for an undo or a rebuild, once the store holds the records and revisions that are to count.
CorrectionEffects CorrectResults(const SecondLevelStores& stores, const MatchRules& rules, const Correction& correction,
                                 const std::function<void()>& keep_going);

// Throws PermanentFailure unless every record and minor unit in `read` has exactly one outcome.
void RequireConservation(std::string_view batch_no, const ReadTotals& read, const Totals& outcomes);

}  // namespace reckon::engine
