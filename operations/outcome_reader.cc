#include "operations/outcome_reader.h"

#include "engine/loaded_groups.h"
#include "engine/rule_roles.h"
#include "store/feed.h"
#include "store/groups.h"
#include "store/lone_lists.h"
#include "store/records/days.h"
#include "store/records/group_source.h"
#include "store/stored_outcomes.h"

namespace reckon::operations {
namespace {

using engine::Hashes;

template <class Map>
const typename Map::mapped_type* FindIn(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found != map.end() ? &found->second : nullptr;
}

// A keyless record whose host was pruned is still in that host's group, which is stored under a linked hash.
std::optional<GroupOnDay> GroupOfPrunedHost(store::Connection& db, const store::Channel& channel,
                                            const engine::SealedDays& sealed, const Group& guest, ReconDate date) {
  if (!guest.key.keyless || !sealed.Contains(date)) return std::nullopt;
  const RefHash own = HashReference(guest.key.reference);
  const auto linked = Distinct(store::OpenGroupSource(db, channel)->LinkedTo({&own, 1}));
  for (const auto& [key, group] : store::GroupsOnDay(db, channel, date, linked)) {
    if (group.has_moves) return group;
  }
  return std::nullopt;
}

}  // namespace

OutcomeReader::OutcomeReader(store::Connection& db, const store::Channel& channel, const store::Batch& current)
    : channel_(channel),
      statement_(store::StatementOf(current)),
      view_(store::ReadChannelView(db, channel)),
      judged_hashes_(store::HashesJudgedWith(db, channel, statement_)),
      lone_lists_(store::ReadLoneLists(db, current.id)),
      outcomes_(channel.name, channel.rules, current.date) {
  // A live feed may be ahead of the results.
  view_.position = store::JudgedPosition(db, channel);
}

void OutcomeReader::ReadExceptions(store::Connection& db, const OutcomeVisitor& visit) const {
  const ReconDate date = statement_.date;
  const auto source = store::OpenGroupSource(db, channel_);
  engine::HostFinder hosts(*source);
  for (size_t at = 0; at < judged_hashes_.size(); at += engine::kHashesPerLoad) {
    const Hashes some =
        Hashes(judged_hashes_).subspan(at, std::min(engine::kHashesPerLoad, judged_hashes_.size() - at));
    const engine::LoadedGroups loaded(*source, channel_.rules, view_, hosts, some, {date, date});
    const auto hashes = Distinct(Pluck(loaded.groups(), [](const Group& g) { return HashReference(g.key.reference); }));
    const auto stored_groups = store::GroupsOnDay(db, channel_, date, hashes);
    const auto rule_matches = store::RuleMatchesOnDay(db, channel_, date, some);
    // Several loads may lead to one group, so each takes only the members under its own hashes.
    const OutcomeVisitor visit_own = [&](const RecordView& record, const RecordOutcome& outcome) {
      if (std::ranges::binary_search(some, HashOf(record, channel_.rules.keys))) visit(record, outcome);
    };
    for (const Group& group : loaded.groups()) {
      const GroupOnDay* stored = FindIn(stored_groups, group.key.Text());
      const auto of_host =
          stored == nullptr ? GroupOfPrunedHost(db, channel_, view_.sealed, group, date) : std::nullopt;
      const RecordView* loose = group.LooseRecord();
      outcomes_.VisitGroup(group, of_host ? &*of_host : stored,
                           loose != nullptr ? FindIn(rule_matches, IdentityOf(*loose)) : nullptr, visit_own);
    }
  }
}

void OutcomeReader::ReadRestOfBucket(store::Connection& db, int bucket, const OutcomeVisitor& visit) const {
  RecordSet records;
  store::ReadBucket(db, channel_, engine::DaySide::RowsOf(statement_), bucket, records);
  store::ReadBucket(db, channel_, engine::DaySide::RecordsOf(statement_.date, view_.position), bucket, records);
  const Hashes judged(std::ranges::lower_bound(judged_hashes_, FirstHashOf(bucket)),
                      std::ranges::upper_bound(judged_hashes_, LastHashOf(bucket)));
  const engine::LoneList* lone = FindIn(lone_lists_, bucket);
  const auto of_hosts =
      lone != nullptr ? OutcomesOfHosts(db, *lone, records.records()) : std::map<RefHash, RecordOutcome>();
  outcomes_.VisitSettled(records.records(), [&](const RecordView& record, const RecordOutcome& outcome) {
    const RefHash hash = HashOf(record, channel_.rules.keys);
    if (std::ranges::binary_search(judged, hash)) return;
    const engine::LoneRecord* listed = lone != nullptr ? lone->Find(hash) : nullptr;
    if (listed == nullptr) return visit(record, outcome);
    if (listed->outcome != Outcome::kMatched) return visit(record, {listed->outcome});
    // A match is named after the key of its host.
    visit(record, KeyOf(record, channel_.rules.keys).keyless ? of_hosts.at(listed->other_hash) : outcome);
  });
}

std::map<RefHash, RecordOutcome> OutcomeReader::OutcomesOfHosts(store::Connection& db, const engine::LoneList& list,
                                                                std::span<const RecordView> records) const {
  const KeyRules& keys = channel_.rules.keys;
  std::map<Side, std::vector<RefHash>> by_side_of_guest;
  for (const RecordView& record : records) {
    const engine::LoneRecord* listed = KeyOf(record, keys).keyless ? list.Find(HashOf(record, keys)) : nullptr;
    if (listed != nullptr && listed->outcome == Outcome::kMatched)
      by_side_of_guest[record.side].push_back(listed->other_hash);
  }
  const auto source = store::OpenGroupSource(db, channel_);
  RecordSet hosts;
  source->ReadUnder(engine::DaySide::RowsOf(statement_), Distinct(by_side_of_guest[Side::kInternal]), hosts);
  source->ReadUnder(engine::DaySide::RecordsOf(statement_.date, view_.position),
                    Distinct(by_side_of_guest[Side::kChannel]), hosts);
  std::map<RefHash, RecordOutcome> outcomes;
  outcomes_.VisitSettled(hosts.records(), [&](const RecordView& host, const RecordOutcome& outcome) {
    outcomes[HashOf(host, keys)] = outcome;
  });
  return outcomes;
}

}  // namespace reckon::operations
