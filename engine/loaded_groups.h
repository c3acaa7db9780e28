#pragma once

#include <absl/container/flat_hash_set.h>

#include "domain/groups.h"
#include "domain/live_groups.h"
#include "engine/host_finder.h"
#include "engine/live_store.h"

namespace reckon::engine {

// How many hashes to load at once, so that a bad day fits in memory.
inline constexpr size_t kHashesPerLoad = 9'000;

// Loads every group under some hashes near some days, and every group that shares a record with those.
// It then holds them judged as they are now, beside what is stored about them.
class LoadedGroups {
 public:
  // With `live`, the groups begin with the lost orders that live rows show.
  LoadedGroups(GroupSource& source, const MatchRules& rules, const ChannelView& view, HostFinder& hosts, Hashes hashes,
               DateRange dates, LiveStore* live = nullptr);

  std::span<const RecordView> records() const { return records_.records(); }
  // Those that a statement bears out, or still may.
  std::span<const RecordView* const> standing_live_rows() const {
    return live_groups_ ? live_groups_->standing() : std::span<const RecordView* const>();
  }
  const std::vector<Group>& groups() const { return groups_; }
  std::vector<Group>& groups() { return groups_; }
  // In order of id.
  const std::vector<StoredGroup>& stored() const { return stored_; }
  // It may be what is left of a group that lost records to pruning.
  bool IsSealed(const Group& group) const;
  // The groups with a member under one of these are known to be whole. The hashes must outlive this object.
  void Unseal(Hashes sorted_hashes) { unsealed_ = sorted_hashes; }

 private:
  void AddHashes(Hashes hashes);
  std::vector<DaySide> SidesOf(ReconDate date) const;
  void LoadStoredGroups();
  void LoadLiveRows(LiveStore& live);
  void LoadRecords();
  void FollowOtherReferences();
  void ScanForMissingHosts();

  GroupSource& source_;
  const MatchRules& rules_;
  const ChannelView& view_;
  HostFinder& hosts_;
  Hashes unsealed_;

  // Hashes and records only grow, so a count says how far each step has come.
  std::vector<RefHash> hashes_;
  absl::flat_hash_set<RefHash> known_hashes_;
  DateRange dates_;
  std::map<ReconDate, size_t> hashes_read_;
  size_t hashes_looked_up_ = 0;
  size_t hashes_read_live_ = 0;
  size_t records_followed_ = 0;
  absl::flat_hash_set<std::pair<RefHash, ReconDate>> scanned_;

  RecordSet records_;
  RecordSet live_rows_;
  std::optional<LiveGroups> live_groups_;
  std::vector<Group> groups_;
  std::vector<StoredGroup> stored_;
  std::vector<StoredGroup> stored_far_away_;
};

}  // namespace reckon::engine
