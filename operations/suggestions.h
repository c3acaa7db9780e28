#pragma once

#include "operations/hand_matches.h"

namespace reckon::operations {

struct SuggestedMatch {
  std::string rule;
  std::string reasons;
  PossibleMatch match;
  // The members that a person has closed, and that must be reopened first.
  std::vector<int64_t> closed_ids;
};

struct Suggestions {
  // The likeliest comes first, and those with closed members come last.
  std::vector<SuggestedMatch> matches;
  // False if so many differences are open that only the nearest were looked at.
  bool saw_all = true;
};

// What the rules suggest for an open one-sided difference, among those that the caller can see. Nothing is stored.
Suggestions SuggestMatches(Resources& resources, const Caller& caller, int64_t id);

}  // namespace reckon::operations
