#include "operations/match_rates.h"

#include <set>

#include "domain/rules/rule.h"
#include "store/rule_matches.h"
#include "store/summary.h"

namespace reckon::operations {
namespace {

MatchRate RateByHand(store::Connection& db, const store::Channel& channel, engine::DateRange dates) {
  MatchRate rate{std::string(kHandRuleName)};
  std::set<int64_t> matches;
  for (const store::StandingDecision& decision : store::StandingDecisionsWithin(db, channel, dates)) {
    if (!decision.match_by_hand || decision.side != Side::kChannel) continue;
    matches.insert(*decision.match_by_hand);
    ++rate.rows;
  }
  rate.matches = std::ssize(matches);
  return rate;
}

}  // namespace

MatchRates ReadMatchRates(store::Connection& db, const store::Channel& channel, engine::DateRange dates) {
  MatchRates rates;
  MatchRate by_key{std::string(kKeyRuleName)};
  for (const store::Batch& batch : store::BatchesOfDays(db, channel, dates.first, dates.last)) {
    if (!batch.is_current()) continue;
    for (const auto& [key, tally] : store::ReadOutcomes(db, channel, batch)) {
      if (key.side != Side::kChannel || key.outcome == Outcome::kNoMatchNeeded) continue;
      rates.rows += tally.count;
      if (key.outcome == Outcome::kMatched) by_key.rows += tally.count;
    }
  }
  for (auto& [rule, counts] : store::CountByRule(db, channel, dates)) {
    const int64_t matched = counts.rows[Outcome::kMatched];
    const int64_t differ = counts.rows[Outcome::kDifference];
    const int64_t set_aside = counts.rows[Outcome::kNoMatchNeeded];
    by_key.rows -= matched;
    rates.rows += set_aside;
    rates.by_rule.push_back({rule, counts.matches, matched + differ + set_aside, differ, counts.broken});
  }
  std::ranges::stable_sort(rates.by_rule, std::greater(), &MatchRate::rows);
  rates.by_rule.insert(rates.by_rule.begin(), std::move(by_key));
  rates.by_rule.push_back(RateByHand(db, channel, dates));
  return rates;
}

}  // namespace reckon::operations
