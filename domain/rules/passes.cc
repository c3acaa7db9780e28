#include "domain/rules/passes.h"

#include "domain/rules/evidence.h"
#include "domain/rules/peer_pass.h"
#include "domain/rules/quote_pass.h"

namespace reckon {
namespace {

using rules::Place;
using Visit = std::function<void(RuleMatch)>;

// Each of these two returns the records that it has given to `visit`.
std::vector<Place> SetAside(const Rule& rule, const rules::LooseRecords& loose, const Visit& visit) {
  std::vector<Place> taken;
  const std::string evidence = rules::EvidenceForSettingAside(rule.only);
  for (Place place = 0; place < loose.size(); ++place) {
    if (loose.IsTaken(place) || loose.IsTheirs(place) != (rule.only.side == Side::kChannel)) continue;
    if (!rule.only.Admits(loose[place])) continue;
    taken.push_back(place);
    visit({rule.name, {loose.IndexOf(place)}, evidence});
  }
  return taken;
}

template <class Pass>
std::vector<Place> Match(const Rule& rule, rules::Search& search, const Visit& visit) {
  const rules::LooseRecords& loose = search.loose();
  std::vector<Place> taken;
  Pass pass(search, rule);
  for (Place place = 0; place < loose.size(); ++place) {
    if (loose.IsTaken(place)) continue;
    const auto link = pass.MatchAt(place);
    if (!link || !IsWithin(*link, rule, loose)) continue;
    RuleMatch match{.rule = rule.name, .evidence = EvidenceFor(*link, rule, search)};
    for (const rules::PlaceList* side : {&link->theirs, &link->ours}) {
      taken.insert(taken.end(), side->begin(), side->end());
      for (const Place member : *side) match.members.push_back(loose.IndexOf(member));
    }
    visit(std::move(match));
  }
  return taken;
}

}  // namespace

void ForEachRuleMatch(const RecordPool& loose, const MatchRules& rules, const Visit& visit) {
  const RuleReach reach = ReachOf(rules);
  if (!reach.any || loose.size() == 0) return;
  rules::LooseRecords records(loose, rules);
  rules::Search search(records, reach.days);
  for (const Rule& rule : rules.passes->rules) {
    if (rule.action == RuleAction::kSuggest) continue;
    search.Take(rule.action == RuleAction::kSetAside ? SetAside(rule, records, visit)
                : rule.FindsQuotes()                 ? Match<rules::QuotePass>(rule, search, visit)
                                                     : Match<rules::PeerPass>(rule, search, visit));
  }
}

std::vector<RuleMatch> FindRuleMatches(const RecordPool& loose, const MatchRules& rules) {
  std::vector<RuleMatch> matches;
  ForEachRuleMatch(loose, rules, [&](RuleMatch match) { matches.push_back(std::move(match)); });
  return matches;
}

}  // namespace reckon
