#pragma once

#include "engine/repairer.h"

namespace reckon::engine {

struct RepairPassResult {
  int64_t applied = 0;
  int64_t failed = 0;
  int64_t sent_to_people = 0;
  // How long until another pass has something to do. Empty if none will.
  std::optional<Duration> follow_up;
};

// One pass over all of a channel's differences that nobody has looked at, or whose repair is unfinished.
// Only one may run for a channel at a time: that is how it tells a claim left by a crash from a live one.
class RepairPass {
 public:
  RepairPass(RepairStore& store, RepairSurroundings& surroundings, RepairSettings settings)
      : store_(store), surroundings_(surroundings), settings_(std::move(settings)) {}

  void Reconsider(ReconDate date, Reconsidered which) { ReconsiderDay(store_, settings_, date, bookings_, which); }
  // `without_repairs` calls nobody, and only hands to people what is theirs.
  RepairPassResult Run(bool without_repairs);

 private:
  RepairDecision DecideOnRequest(const Difference& difference) const;
  void TakePage(std::vector<PlannedRepair>& page, bool without_repairs);
  void WriteGathered();
  void EscalateUnconfirmed();
  std::optional<Duration> NextFollowUp();

  RepairStore& store_;
  RepairSurroundings& surroundings_;
  const RepairSettings settings_;
  OtherBookings bookings_{settings_.rules};
  Repairer repairer_{surroundings_, settings_, bookings_};
  // Steps that are not stored yet.
  std::vector<DiffChange> gathered_;
  int64_t sent_to_people_ = 0;
};

}  // namespace reckon::engine
