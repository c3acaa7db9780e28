#include "engine/rule_plan.h"

#include <xxhash.h>

#include <array>

#include "domain/lists.h"
#include "engine/confirmed_payouts.h"
#include "engine/held_records.h"
#include "engine/rule_roles.h"

namespace reckon::engine {
namespace {

uint64_t DigestOf(const NewRuleMatch& match, const KeyRules& keys) {
  auto digest = static_cast<uint64_t>(match.verdict.outcome);
  const auto add = [&](std::string_view text) { digest = XXH3_64bits_withSeed(text.data(), text.size(), digest); };
  add(match.rule);
  add(match.evidence);
  const std::optional<Finding>& finding = match.verdict.finding;
  if (finding) add(finding->explanation);
  for (const RecordView& r : match.records) {
    // Only a difference names the file and line of its records.
    const std::array<uint64_t, 5> figures = {HashOf(r, keys), finding ? finding->fingerprint : 0,
                                             finding ? r.file_id : 0, finding ? r.line : 0,
                                             static_cast<uint64_t>(ToUnixMillis(r.occurred_at))};
    digest = XXH3_64bits_withSeed(figures.data(), sizeof figures, digest);
    for (const auto text : {r.payment_id, r.tenant, r.party}) add(text);
  }
  return digest;
}

}  // namespace

RulePlan::RulePlan(const RuleInputs& in, DateRange dates, Held held) : rules_(in.rules) {
  // Most passes find no loose record, and need not ask.
  std::optional<HeldRecords> holder;
  ForEachLooseRecord(in, dates, [&](const RecordView& record) {
    if (!holder && held == Held::kLeftAlone) holder.emplace(in.store, rules_, dates);
    (holder && holder->Holds(record) ? held_ : pool_).Add(record);
  });
  if (pool_.size() == 0) return;
  if (ReachOf(rules_).any) matches_ = FindRuleMatches(pool_, rules_);
  if (rules_.payers_choose_references) SetPayoutsAside(pool_, in.store.ConfirmedPayouts(), rules_.zone, matches_);
}

StoredRuleMatch RulePlan::Outline(size_t index) const {
  StoredRuleMatch outline{.identity = IdentityOf(pool_, matches_[index])};
  for (const RecordPool::Index member : matches_[index].members) outline.dates.Include(pool_[member].date);
  return outline;
}

NewRuleMatch RulePlan::Judge(size_t index) const {
  const RuleMatch& found = matches_[index];
  NewRuleMatch match{Outline(index), found.rule, found.evidence};
  match.records = Pluck(found.members, [this](RecordPool::Index member) { return pool_[member]; });
  match.verdict =
      found.rule == kPayoutRuleName ? RuleVerdict{Outcome::kNoMatchNeeded} : JudgeRuleMatch(pool_, found, rules_);
  match.digest = DigestOf(match, rules_.keys);
  return match;
}

DateRange DaysWithData(const ChannelView& view) {
  DateRange days;
  for (const auto& day : view.statements) days.Include(day.first);
  for (const auto& day : view.record_days) days.Include(day.first);
  return days;
}

// Rules go by a record's time, which may lie just outside the day that it is stored under.
int DaysOfInfluence(const MatchRules& rules) { return std::max(ReachOf(rules).days, rules.lookback_days) + 1; }

}  // namespace reckon::engine
