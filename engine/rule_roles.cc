#include "engine/rule_roles.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include "domain/lists.h"

namespace reckon::engine {

const RecordView* RecordForRules(const Group& group, const MatchRules& rules) {
  return group.left_over || rules.payers_choose_references ? group.LooseRecord() : nullptr;
}

void TakeRole(Group& group, RuleRole role) {
  if (role.state == RuleMatchState::kApplied) {
    group.TakeOutcomeOfRule(role.outcome);
  } else {
    role.finding = FindingOf(group);
    role.finding->explanation = fmt::format("a person broke the match that the rule \"{}\" had made", role.rule);
    role.finding->rule = std::move(role.rule);
  }
  if (role.finding) group.finding = std::make_shared<const Finding>(*std::move(role.finding));
}

void TakeStoredRoles(std::span<Group> groups, RuleStore& store, const MatchRules& rules) {
  std::vector<RefHash> hashes;
  for (const Group& group : groups) {
    if (const RecordView* record = RecordForRules(group, rules)) hashes.push_back(HashOf(*record, rules.keys));
  }
  if (hashes.empty()) return;
  auto found = store.RolesUnder(Distinct(std::move(hashes)));
  if (found.empty()) return;
  absl::flat_hash_map<uint64_t, RuleRole*> roles;
  for (auto& [identity, role] : found) {
    RuleRole*& chosen = roles[identity];
    if (chosen == nullptr || role.state == RuleMatchState::kApplied) chosen = &role;
  }
  for (Group& group : groups) {
    const RecordView* record = RecordForRules(group, rules);
    const auto role = record != nullptr ? roles.find(IdentityOf(*record)) : roles.end();
    if (role != roles.end()) TakeRole(group, std::move(*role->second));
  }
}

uint64_t IdentityOf(const RecordPool& pool, const RuleMatch& match) {
  uint64_t sum = 0;
  for (const RecordPool::Index member : match.members) sum += IdentityOf(pool[member]);
  return sum;
}

}  // namespace reckon::engine
