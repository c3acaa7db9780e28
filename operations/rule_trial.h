#pragma once

#include <functional>
#include <map>

#include "store/rule_matches.h"

namespace reckon::operations {

struct TriedMatch {
  enum class Change : uint8_t { kWouldMatch, kWouldPart, kHeldBack };

  Change change = Change::kWouldMatch;
  // Its id is zero unless it is stored.
  store::ListedRuleMatch match;
  // The decision of a person's that it goes against, if any.
  std::string contradicts;
};
constexpr auto NamesOf(TriedMatch::Change) { return Names("WOULD_MATCH", "WOULD_PART", "HELD_BACK"); }

struct TriedRule {
  int64_t matches_now = 0;
  int64_t matches_after = 0;
  int64_t would_match = 0;
  int64_t would_part = 0;
  // People have matched just these records by hand.
  int64_t agrees = 0;
  int64_t contradicts = 0;
};

// Holds what the channel's rules, as they are configured now, make of these days against what is stored. It visits each
// match that would come or go, and each that contradicts a person. Call it inside a snapshot; it writes nothing.
std::map<std::string, TriedRule> TryRules(store::Connection& db, const store::Channel& channel, engine::DateRange dates,
                                          const std::function<void(TriedMatch)>& visit,
                                          const std::function<void()>& keep_going);

}  // namespace reckon::operations
