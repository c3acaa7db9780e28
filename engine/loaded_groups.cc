#include "engine/loaded_groups.h"

#include <utility>

#include "domain/lists.h"

namespace reckon::engine {

LoadedGroups::LoadedGroups(GroupSource& source, const MatchRules& rules, const ChannelView& view, HostFinder& hosts,
                           Hashes hashes, DateRange dates, LiveStore* live)
    : source_(source), rules_(rules), view_(view), hosts_(hosts), dates_(dates) {
  AddHashes(hashes);
  const auto reach = [this] { return std::pair(hashes_.size(), dates_); };
  for (bool complete = false; !complete;) {
    const auto before = reach();
    LoadStoredGroups();
    if (live != nullptr) LoadLiveRows(*live);
    LoadRecords();
    FollowOtherReferences();
    if (reach() != before) continue;
    groups_ = JudgeGroups(records_.records(), rules_, view_.completeness);
    ScanForMissingHosts();
    complete = reach() == before;
  }
  std::ranges::sort(stored_, {}, &StoredGroup::id);
  if (live_rows_.size() == 0) return;
  live_groups_.emplace(live_rows_.records(), records(), groups_, rules_, view_.completeness);
  // First, so that each takes its stored group before an unpaid record alone does.
  groups_.insert(groups_.begin(), live_groups_->lost_orders().begin(), live_groups_->lost_orders().end());
}

bool LoadedGroups::IsSealed(const Group& group) const {
  return view_.sealed.Contains(group.first_date) && view_.sealed.Contains(group.last_date) &&
         std::ranges::none_of(group.members, [this](const RecordView* member) {
           return std::ranges::binary_search(unsealed_, HashOf(*member, rules_.keys));
         });
}

void LoadedGroups::AddHashes(Hashes hashes) {
  for (const RefHash hash : hashes) {
    if (known_hashes_.insert(hash).second) hashes_.push_back(hash);
  }
}

std::vector<DaySide> LoadedGroups::SidesOf(ReconDate date) const {
  std::vector<DaySide> sides;
  if (const auto day = view_.statements.find(date); day != view_.statements.end()) {
    sides.push_back(DaySide::RowsOf(day->second));
  }
  if (view_.record_days.contains(date)) sides.push_back(DaySide::RecordsOf(date, view_.position));
  return sides;
}

void LoadedGroups::LoadStoredGroups() {
  const Hashes fresh = Hashes(hashes_).subspan(std::exchange(hashes_looked_up_, hashes_.size()));
  std::ranges::move(source_.GroupsUnder(fresh), std::back_inserter(stored_far_away_));
  AddHashes(source_.LinkedTo(fresh));

  const DateRange near = dates_.Widened(rules_.lookback_days);
  std::erase_if(stored_far_away_, [&](const StoredGroup& group) {
    // A group that lost records to pruning stays as it was last judged.
    if (view_.sealed.LostRowsWithin(group.dates.first, group.dates.last)) return true;
    if (!group.dates.Overlaps(near)) return false;
    dates_.Include(group.dates);
    stored_.push_back(group);
    return true;
  });
}

void LoadedGroups::LoadLiveRows(LiveStore& live) {
  const size_t known = live_rows_.size();
  live.ReadUnder(Hashes(hashes_).subspan(std::exchange(hashes_read_live_, hashes_.size())), live_rows_);
  std::vector<RefHash> other_hashes;
  for (const RecordView& row : live_rows_.records().subspan(known)) {
    dates_.Include(row.date);
    if (const auto other = OtherReference(row, rules_.keys); !other.empty())
      other_hashes.push_back(HashReference(other));
    // A change of `match_on` has left it without the key's reference.
    if (!KeyOf(row, rules_.keys).keyless) continue;
    const DateRange near = DateRange::Around(row.date, rules_.lookback_days);
    for (ReconDate date = near.first; date <= near.last; ++date) {
      for (const DaySide& side : SidesOf(date)) AddHashes(hosts_.Find(side, {HashOf(row, rules_.keys)}));
    }
  }
  if (!other_hashes.empty()) AddHashes(source_.KeylessAmong(std::move(other_hashes)));
}

void LoadedGroups::LoadRecords() {
  const DateRange near = dates_.Widened(rules_.lookback_days);
  for (ReconDate date = near.first; date <= near.last; ++date) {
    const Hashes unread = Hashes(hashes_).subspan(std::exchange(hashes_read_[date], hashes_.size()));
    if (unread.empty()) continue;
    for (const DaySide& side : SidesOf(date)) source_.ReadUnder(side, unread, records_);
  }
}

// A keyless record and its host lie under different hashes, and each leads to the other.
void LoadedGroups::FollowOtherReferences() {
  std::vector<RefHash> of_keyless;
  std::vector<RefHash> of_keyed;
  for (const RecordView& record : records().subspan(std::exchange(records_followed_, records_.size()))) {
    dates_.Include(record.date);
    const auto other = OtherReference(record, rules_.keys);
    if (other.empty()) continue;
    (KeyOf(record, rules_.keys).keyless ? of_keyless : of_keyed).push_back(HashReference(other));
  }
  if (!of_keyed.empty()) AddHashes(source_.KeylessAmong(std::move(of_keyed)));
  AddHashes(source_.LeftOverWithOtherHash(Distinct(std::move(of_keyless))));
}

// A host that the first level settled is in no index.
void LoadedGroups::ScanForMissingHosts() {
  std::vector<ReconDate> days;
  for (const auto& [date, count] : hashes_read_) {
    if (!SidesOf(date).empty()) days.push_back(date);
  }
  std::map<ReconDate, std::vector<RefHash>> sought;
  for (const Group& group : groups_) {
    if (group.sought_references.empty()) continue;
    const DateRange near = DateRange{group.first_date, group.last_date}.Widened(rules_.lookback_days);
    for (const auto reference : group.sought_references) {
      const RefHash hash = HashReference(reference);
      for (const ReconDate date : days) {
        if (near.Contains(date) && scanned_.emplace(hash, date).second) sought[date].push_back(hash);
      }
    }
  }
  for (const auto& [date, keyless_hashes] : sought) {
    for (const DaySide& side : SidesOf(date)) AddHashes(hosts_.Find(side, keyless_hashes));
  }
}

}  // namespace reckon::engine
