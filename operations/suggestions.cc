#include "operations/suggestions.h"

#include "domain/rules/passes.h"
#include "operations/taking_back.h"
#include "store/nearby_differences.h"

namespace reckon::operations {
namespace {

bool IsFreeToMatch(const ListedDifference& listed) {
  return IsOneSided(listed.difference.finding) && !listed.awaits_approval &&
         NextStatus(listed.difference.status, DiffEvent::kSettleByHand);
}

std::vector<SuggestedMatch> SuggestAmong(Resources& resources, const Caller& caller, const ListedDifference& one,
                                         const std::vector<ListedDifference>& loose) {
  // A record's number in the pool is its place in `loose`.
  RecordPool pool;
  for (const ListedDifference& other : loose) pool.Add(View(other.difference.finding.lead()));
  const RecordPool::Index own = pool.Add(View(one.difference.finding.lead()));

  const auto is_closed_for_good = [&](const Difference& d) {
    return !IsOpen(d.status) && ObjectionToReopening(*resources.pool().Get(), d);
  };
  std::vector<SuggestedMatch> matches;
  for (Suggestion& suggestion : SuggestFor(pool, own, one.channel->rules)) {
    auto members = Pluck(suggestion.others, [&](RecordPool::Index other) { return loose.at(other); });
    members.insert(members.begin(), one);
    const auto differences = Pluck(members, &ListedDifference::difference);
    if (ObjectionToMatch(differences) || std::ranges::any_of(differences, is_closed_for_good)) continue;
    SuggestedMatch match{std::string(suggestion.rule),
                         std::move(suggestion.reasons),
                         {std::move(members), SumUpMatch(differences),
                          WouldNeedApproval(resources, caller, Decision::kMatch, differences)}};
    for (const Difference& member : differences) {
      if (!IsOpen(member.status)) match.closed_ids.push_back(member.id);
    }
    matches.push_back(std::move(match));
  }
  return matches;
}

}  // namespace

Suggestions SuggestMatches(Resources& resources, const Caller& caller, int64_t id) {
  const ListedDifference one = LoadDifference(resources, caller, id);
  if (!IsFreeToMatch(one)) return {};
  const store::Visibility visible = VisibilityOf(resources, caller, one.channel->name);
  const auto near = [&](store::Among among) {
    return store::OneSidedNear(*resources.pool().Get(), visible, one.difference, DaysOfSuggestions(one.channel->rules),
                               among);
  };
  const auto open = near(store::Among::kOpen);
  std::vector<ListedDifference> loose = LoadDifferences(resources, caller, open.ids);
  std::erase_if(loose, [&](const ListedDifference& other) { return !IsFreeToMatch(other); });
  Suggestions suggestions{SuggestAmong(resources, caller, one, loose), open.are_all};

  // Closed ones get a search of their own, so that they never crowd an open one out.
  auto closed = LoadDifferences(resources, caller, near(store::Among::kClosed).ids);
  if (closed.empty()) return suggestions;
  std::ranges::move(closed, std::back_inserter(loose));
  for (SuggestedMatch& match : SuggestAmong(resources, caller, one, loose)) {
    if (!match.closed_ids.empty()) suggestions.matches.push_back(std::move(match));
  }
  return suggestions;
}

}  // namespace reckon::operations
