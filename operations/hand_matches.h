#pragma once

#include "domain/hand_match.h"
#include "operations/decisions.h"
#include "operations/difference_list.h"

// What is special to a match by hand among decisions.
namespace reckon::operations {

// Reads "7,9". Throws UsageError, which names `what`.
std::vector<int64_t> ParseIds(std::string_view what, const std::string& list);
// Throws unless the ids differ, and are few enough for one match.
void RequireMatchableIds(const std::vector<int64_t>& ids);
// Throws DiffConflict if a member is closed or being repaired.
void RequireOpenForMatch(store::Connection& db, std::span<const Difference> members);
// Throws DiffConflict unless `named` is the size of the remainder. Without a remainder it may be left out.
void RequireRemainderIsNamed(const MatchSums& sums, const std::optional<std::string>& named);
// "1.50 EUR at your cost"
std::string DescribeRemainder(const MatchSums& sums);

// Inside the transaction that closes the members. It proposes the journal for any remainder.
void StoreMatch(Resources& resources, store::Connection& db, const store::Channel& channel, const Caller& caller,
                std::span<const Difference> members, const std::string& reason);

struct ShownMatch {
  // Those that the caller can see.
  std::vector<ListedDifference> members;
  // Empty if there are others.
  std::optional<MatchSums> sums;
};

// Empty unless the difference is in a match that stands.
std::optional<ShownMatch> MatchOf(Resources& resources, const Caller& caller, int64_t id);

// A match that could be made.
struct PossibleMatch {
  // The difference that it starts from comes first.
  std::vector<ListedDifference> members;
  MatchSums sums;
  bool needs_approval = false;
};

// It changes nothing, and throws DiffConflict unless the differences are open and can be matched.
PossibleMatch TryMatch(Resources& resources, const Caller& caller, const std::vector<int64_t>& ids);

}  // namespace reckon::operations
