#include "operations/suggestions.h"

#include "domain/rules/passes.h"
#include "store/nearby_differences.h"

namespace reckon::operations {
namespace {

bool IsFreeToMatch(const ListedDifference& listed) {
  return IsOneSided(listed.difference.finding) && !listed.awaits_approval &&
         NextStatus(listed.difference.status, DiffEvent::kSettleByHand);
}

}  // namespace

Suggestions SuggestMatches(Resources& resources, const Caller& caller, int64_t id) {
  const ListedDifference one = LoadDifference(resources, caller, id);
  if (!IsFreeToMatch(one)) return {};
  const MatchRules& rules = one.channel->rules;
  const store::Visibility visible = VisibilityOf(resources, caller, one.channel->name);
  const auto nearby = store::OneSidedNear(*resources.pool().Get(), visible, one.difference, DaysOfSuggestions(rules));
  std::vector<ListedDifference> loose = LoadDifferences(resources, caller, nearby.ids);
  std::erase_if(loose, [&](const ListedDifference& other) { return !IsFreeToMatch(other); });

  // A record's number in the pool is its place in `loose`.
  RecordPool pool;
  for (const ListedDifference& other : loose) pool.Add(View(other.difference.finding.lead()));
  const RecordPool::Index own = pool.Add(View(one.difference.finding.lead()));

  Suggestions suggestions{.saw_all = nearby.are_all};
  for (Suggestion& suggestion : SuggestFor(pool, own, rules)) {
    auto members = Pluck(suggestion.others, [&](RecordPool::Index other) { return loose.at(other); });
    members.insert(members.begin(), one);
    if (ObjectionToMatch(Pluck(members, &ListedDifference::difference))) continue;
    suggestions.matches.push_back(
        {std::string(suggestion.rule), std::move(suggestion.reasons), TryMatch(resources, caller, std::move(members))});
  }
  return suggestions;
}

}  // namespace reckon::operations
