#include <algorithm>

#include "domain/rules/evidence.h"
#include "domain/rules/passes.h"
#include "domain/rules/peer_pass.h"
#include "domain/rules/quote_pass.h"

namespace reckon {
namespace {

using rules::Place;

rules::Doubt DoubtAbout(const rules::Link& link, const Rule& rule, rules::Search& search) {
  if (rule.action == RuleAction::kMatch) {
    return rule.FindsQuotes() ? rules::QuotePass(search, rule).DoubtAbout(link)
                              : rules::PeerPass(search, rule).DoubtAbout(link);
  }
  const rules::LooseRecords& loose = search.loose();
  const RuleReach reach = ReachOf(loose.rules());
  if (!reach.any || reach.only_by_other_reference) return rules::Doubt::kNone;
  if (DaysSpannedBy(link, loose) > reach.days) return rules::Doubt::kTooManyDays;
  rules::Written written(loose[link.theirs.front()], loose.rules().keys);
  const bool of_stranger = written.LikenessTo(loose[link.ours.front()].party) == rules::Likeness::kDifferent;
  return of_stranger ? rules::Doubt::kOtherParty : rules::Doubt::kNone;
}

// What a rule would match but for a doubt is suggested too. The order of the rules is that of the suggestions.
std::vector<Suggestion> SuggestAt(Place place, rules::Search& search, size_t most) {
  const rules::LooseRecords& loose = search.loose();
  std::vector<Suggestion> suggestions;
  for (const Rule& rule : loose.rules().passes->rules) {
    if (rule.action == RuleAction::kSetAside) continue;
    const auto options = rule.FindsQuotes() ? rules::QuotePass(search, rule).OptionsFor(place, most)
                                            : rules::PeerPass(search, rule).OptionsFor(place, most);
    for (const rules::Link& link : options) {
      Suggestion suggestion{.rule = rule.name};
      for (const Place other : loose.IsTheirs(place) ? link.ours : link.theirs)
        suggestion.others.push_back(loose.IndexOf(other));
      if (std::ranges::count(suggestions, suggestion.others, &Suggestion::others) > 0) continue;
      if (!IsWithin(link, rule, loose)) continue;
      suggestion.reasons = EvidenceFor(link, rule, search) + WhyNotMatched(DoubtAbout(link, rule, search));
      suggestions.push_back(std::move(suggestion));
      if (suggestions.size() == most) return suggestions;
    }
  }
  return suggestions;
}

}  // namespace

int DaysOfSuggestions(const MatchRules& rules) {
  int days = 0;
  if (!rules.passes) return days;
  for (const Rule& rule : rules.passes->rules) days = std::max(days, rule.days);
  return days;
}

std::vector<Suggestion> SuggestFor(const RecordPool& loose, RecordPool::Index record, const MatchRules& rules) {
  constexpr size_t kMostSuggestions = 5;
  if (!rules.passes) return {};
  rules::LooseRecords records(loose, rules);
  rules::Search search(records, DaysOfSuggestions(rules));
  Place place = 0;
  while (records.IndexOf(place) != record) ++place;
  return SuggestAt(place, search, kMostSuggestions);
}

void ForEachSuggestion(const RecordPool& loose, const std::vector<bool>& matched, const MatchRules& rules, size_t most,
                       const std::function<void(RecordPool::Index, const Suggestion&)>& visit) {
  if (!rules.passes) return;
  rules::LooseRecords records(loose, rules, matched);
  rules::Search search(records, DaysOfSuggestions(rules));
  for (Place place = 0; place < records.size(); ++place) {
    if (!records.IsTheirs(place)) continue;
    for (const Suggestion& suggestion : SuggestAt(place, search, most)) visit(records.IndexOf(place), suggestion);
  }
}

}  // namespace reckon
