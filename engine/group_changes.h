#pragma once

#include "engine/judgements.h"
#include "engine/loaded_groups.h"

namespace reckon::engine {

// What has happened to a stored group.
struct GroupPast : DifferenceChain {
  // The statement rows that repairs were sent for, unless they were refused.
  std::vector<uint64_t> repaired_claims;
  // For each of those, the day that its row was on.
  std::vector<ReconDate> repaired_dates;
  // One of those, if an undo or a rebuild has shown that its repair was not called for.
  std::optional<uint64_t> claim_repaired_in_error;
};

// A group to store, with its moves and, if it is suspended, its suspension.
struct JudgedGroup {
  int64_t id = 0;
  const Group* group = nullptr;
  RefHash hash = 0;
  // It has a settled keyless member with no host, or with one that a later record could displace.
  bool may_gain_host = false;
  // Where its keyless members are stored, and where later ones would be that no other lookup would lead to it.
  std::vector<RefHash> linked_hashes;
  // Those of its members, and that of a repaired row which it has lost, so that it is found if the row comes back.
  DateRange dates;
};

// To be applied in the order of its members. It points into the LoadedGroups that it was made from.
struct GroupChanges {
  // These stored groups lose their moves and suspensions.
  std::vector<int64_t> rejudged;
  // These go altogether: the first level settles them now, and they never had a difference.
  std::vector<int64_t> deleted;
  std::vector<JudgedGroup> groups;
  Judgements judgements;
  // Groups whose repairs only a mistake had called for.
  std::vector<int64_t> repaired_in_error;
  // Stored or new.
  int64_t groups_judged = 0;
};

// What brings the stored groups in line with the loaded ones. `pasts` has an entry for each of `loaded.stored()`.
GroupChanges DecideGroupChanges(const LoadedGroups& loaded, std::vector<GroupPast> pasts, const MatchRules& rules,
                                std::string_view cause, const Correction* correction, IdSource& ids);

}  // namespace reckon::engine
