#include "proof/rule_matches.h"

#include <fmt/core.h>

#include "domain/rules/rule.h"
#include "engine/rule_plan.h"
#include "engine/rule_roles.h"
#include "store/records/group_source.h"
#include "store/rule_store.h"

namespace reckon::proof {
namespace {

template <class Records>
bool HasRecordOf(ReconDate date, const Records& records) {
  return std::ranges::any_of(records, [&](const auto& record) { return record.date == date; });
}

std::set<uint64_t> MatchesOf(const engine::RulePlan& plan, ReconDate date) {
  std::set<uint64_t> identities;
  for (size_t index = 0; index < plan.size(); ++index) {
    if (!plan.Outline(index).dates.Contains(date)) continue;
    if (const auto match = plan.Judge(index); HasRecordOf(date, match.records)) identities.insert(match.identity);
  }
  return identities;
}

void AddLoose(const engine::RulePlan& plan, ReconDate date, Parts& parts) {
  const auto add = [&](const char* part, const RecordPool& pool, bool of_the_day) {
    const auto belongs = [&](RecordPool::Index index) { return (pool[index].date == date) == of_the_day; };
    RecordPool::Index index = 0;
    while (index < pool.size() && !belongs(index)) ++index;
    if (index == pool.size()) return;
    parts.Produce(part, [&](const Parts::Write& write) {
      for (; index < pool.size(); ++index) {
        if (belongs(index)) write(RecordLine(pool[index]));
      }
    });
  };
  add(kLoosePart, plan.pool(), false);
  add(kHeldPart, plan.held(), true);
}

}  // namespace

void AddRuleMatches(store::Connection& db, const store::Channel& channel, const engine::ChannelView& view,
                    ReconDate date, Parts& parts) {
  const auto groups = store::OpenGroupSource(db, channel);
  const auto stored = store::OpenRuleStore(db, channel);
  engine::HostFinder hosts(*groups);
  const std::function<void()> keep_going = [&] { parts.KeepGoing(); };
  const engine::RuleInputs inputs{*groups, *stored, channel.rules, view, hosts, keep_going};
  const int step = engine::DaysOfInfluence(channel.rules);
  if (stored->LeftOverWithin({date, date}).empty()) return;

  std::set<uint64_t> listed;
  const auto write_matches = [&](const Parts::Write& write) {
    store::ForEachRuleMatch(db, channel, {{date, date}}, [&](const store::ListedRuleMatch& match) {
      if (!HasRecordOf(date, match.records)) return;
      if (match.state == engine::RuleMatchState::kApplied) listed.insert(match.identity);
      write(RuleMatchLine(match));
    });
  };
  if (!store::FindRuleMatches(db, channel, {{date, date}}, std::nullopt, 1).empty())
    parts.Produce(kRuleMatchesPart, write_matches);
  // As few days as give the same matches. If none do, checking the bundle says so.
  for (int days = step;; days *= 2) {
    const auto dates = engine::DateRange::Around(date, days);
    const engine::RulePlan plan(inputs, dates);
    if (MatchesOf(plan, date) == listed || dates.Contains(engine::DaysWithData(view)))
      return AddLoose(plan, date, parts);
  }
}

std::set<uint64_t> ReadHeld(const Parts& parts) {
  std::set<uint64_t> held;
  if (parts.all().contains(kHeldPart))
    ForEachRecord(parts, kHeldPart, [&](const RecordView& record) { held.insert(IdentityOf(record)); });
  return held;
}

absl::flat_hash_map<uint64_t, engine::RuleRole> FindRolesAgain(const Parts& parts, ReconDate date,
                                                               const MatchRules& rules, RecordPool& pool) {
  absl::flat_hash_map<uint64_t, store::ListedRuleMatch> listed;
  const RecordPool::Index of_the_day = pool.size();
  if (parts.all().contains(kRuleMatchesPart)) {
    for (store::ListedRuleMatch& match : ReadRuleMatches(parts)) {
      if (match.state == engine::RuleMatchState::kApplied) listed[match.identity] = std::move(match);
    }
  }
  if (parts.all().contains(kLoosePart)) {
    ForEachRecord(parts, kLoosePart, [&](const RecordView& record) {
      if (record.date == date || !record.settled()) Refuse(kLoosePart, "a record is of the day itself, or not settled");
      pool.Add(record);
    });
  }

  absl::flat_hash_map<uint64_t, engine::RuleRole> roles;
  const auto is_of_the_day = [&](RecordPool::Index member) { return member < of_the_day; };
  for (const RuleMatch& match : ReachOf(rules).any ? FindRuleMatches(pool, rules) : std::vector<RuleMatch>()) {
    if (std::ranges::none_of(match.members, is_of_the_day)) continue;
    const auto stated = listed.extract(engine::IdentityOf(pool, match));
    if (!stated || stated.mapped().rule != match.rule) {
      Refuse(kRuleMatchesPart,
             fmt::format("the rule \"{}\" makes a match that is not listed: {}", match.rule, match.evidence));
    }
    const RuleVerdict verdict = JudgeRuleMatch(pool, match, rules);
    for (const RecordPool::Index member : match.members)
      roles[IdentityOf(pool[member])] = {stated.mapped().state, stated.mapped().rule, verdict.outcome, verdict.finding};
  }
  for (RecordPool::Index index = 0; index < of_the_day && rules.payers_choose_references; ++index) {
    const uint64_t identity = IdentityOf(pool[index]);
    const auto stated = listed.find(identity);
    if (stated == listed.end() || stated->second.rule != kPayoutRuleName || pool[index].side != Side::kChannel)
      continue;
    if (roles.emplace(identity, engine::RuleRole{stated->second.state, stated->second.rule, Outcome::kNoMatchNeeded})
            .second)
      listed.erase(stated);
  }
  if (!listed.empty())
    Refuse(kRuleMatchesPart, fmt::format("the rules do not make the match {}", listed.begin()->second.id));
  return roles;
}

}  // namespace reckon::proof
