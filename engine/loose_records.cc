#include "engine/loose_records.h"

#include <absl/container/flat_hash_map.h>

#include "domain/lists.h"
#include "engine/loaded_groups.h"
#include "engine/rule_roles.h"

namespace reckon::engine {
namespace {

std::vector<RefHash> SharingTheirOtherReference(std::vector<Host> left_over, bool reaches_past_lookback) {
  std::erase_if(left_over, [none = HashReference("")](const Host& record) { return record.other_hash == none; });
  std::ranges::sort(left_over);
  // Records that share their key too are in one group, unless they are further apart than the lookback.
  if (!reaches_past_lookback) left_over.erase(std::unique(left_over.begin(), left_over.end()), left_over.end());
  std::vector<RefHash> hashes;
  for (size_t i = 1; i < left_over.size(); ++i) {
    if (left_over[i - 1].other_hash == left_over[i].other_hash)
      hashes.insert(hashes.end(), {left_over[i - 1].hash, left_over[i].hash});
  }
  return hashes;
}

std::vector<RefHash> HashesToLoad(const RuleInputs& in, DateRange dates) {
  const RuleReach reach = ReachOf(in.rules);
  const bool is_bank = in.rules.payers_choose_references;
  if (!reach.any && !is_bank) return {};
  std::vector<Host> left_over = in.store.LeftOverWithin(dates);
  if (reach.only_by_other_reference && !is_bank)
    return SharingTheirOtherReference(std::move(left_over), reach.days > in.rules.lookback_days);
  std::vector<RefHash> hashes = Pluck(left_over, &Host::hash);
  if (hashes.empty() || !is_bank) return hashes;
  for (const auto& [date, position] : in.view.record_days) {
    if (!dates.Contains(date) || in.view.statements.contains(date)) continue;
    std::ranges::copy(in.store.HashesOf(DaySide::RecordsOf(date, in.view.position)), std::back_inserter(hashes));
  }
  return hashes;
}

// By identity, for the records of the stored matches that reach into sealed days: whether that match may still change.
absl::flat_hash_map<uint64_t, bool> MatchedNearSeals(const RuleInputs& in, DateRange dates) {
  DateRange sealed;
  for (ReconDate day = dates.first; day <= dates.last; ++day) {
    if (in.view.sealed.Contains(day)) sealed.Include(day);
  }
  if (sealed.empty()) return {};
  absl::flat_hash_map<int64_t, bool> matches;
  for (const StoredRuleMatch& match : in.store.MatchesWithin(sealed))
    matches[match.id] = !IsFrozen(match, in.view.sealed);
  absl::flat_hash_map<uint64_t, bool> records;
  for (const RuleMatchedRecord& record : in.store.RecordsOf(Pluck(matches, [](const auto& m) { return m.first; })))
    records[record.identity] = matches.at(record.match_id);
  return records;
}

}  // namespace

void ForEachLooseRecord(const RuleInputs& in, DateRange dates, const std::function<void(const RecordView&)>& visit) {
  const std::vector<RefHash> hashes = Distinct(HashesToLoad(in, dates));
  if (hashes.empty()) return;
  const auto near_seals = MatchedNearSeals(in, dates);
  // On a sealed day, a record may look loose only because its counterpart was pruned.
  const auto may_change = [&](const RecordView& record) {
    const auto matched = near_seals.empty() ? near_seals.end() : near_seals.find(IdentityOf(record));
    return matched != near_seals.end() ? matched->second : !in.view.sealed.Contains(record.date);
  };
  for (size_t at = 0; at < hashes.size(); at += kHashesPerLoad) {
    in.keep_going();
    const Hashes some = Hashes(hashes).subspan(at, std::min(kHashesPerLoad, hashes.size() - at));
    const LoadedGroups loaded(in.groups, in.rules, in.view, in.hosts, some, dates);
    for (const Group& group : loaded.groups()) {
      const RecordView* record = RecordForRules(group, in.rules);
      // Other hashes may lead to the same group.
      if (record != nullptr && dates.Contains(record->date) &&
          std::ranges::binary_search(some, HashOf(*record, in.rules.keys)) && may_change(*record)) {
        visit(*record);
      }
    }
  }
}

}  // namespace reckon::engine
