#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <set>

#include "engine/record_replay.h"
#include "spool/record_sorter.h"
#include "store/imports.h"

namespace reckon::store {

// Gives an import's records again, in the order in which they came. It returns false without giving any if it cannot;
// the versions that the import stored then speak for it.
using ReadAgain = std::function<bool(const Import& import, const engine::IncomingRecords::Visit& visit)>;

struct ReplayedRecords {
  engine::ReplayCounts counts;
  // Those whose current records change.
  std::set<ReconDate> days;
};

// engine::ReplayRecords for any number of records, in bounded memory.
class RecordReplay {
 public:
  // Without `undone_import`, all of the channel's records are replayed.
  RecordReplay(Channel channel, std::optional<uint32_t> undone_import, const std::filesystem::path& scratch,
               std::function<void()> keep_going);

  // First: finds the records. Returns the imports that may speak of them, in order.
  std::vector<Import> SelectRecords(Connection& db);
  // Then for each of those.
  void Read(const Import& import, const ReadAgain& read_again);
  int64_t selected() const { return selected_; }
  // The days on which the selected records have versions.
  engine::DateRange days() const { return days_; }

  // Only reads.
  ReplayedRecords Plan(Connection& db);
  // Inside a transaction: stores all at the feed's next position.
  ReplayedRecords Store(Connection& db);
  // For a rebuild: stores in many transactions, and leaves the feed at its position. Each begins with `before_part`,
  // which hears how many records are done. Records that an earlier attempt has stored are left as they are.
  void Stage(Connection& db, const std::function<void(int64_t done)>& before_part);

 private:
  struct Part;
  void WidenReach(Connection& db) const;
  void ForEachPart(size_t records_per_part, const std::function<void(const Part&)>& visit);
  void Replay(engine::VersionTable& store, const Part& part, engine::ReplayOutput& output) const;

  const Channel channel_;
  const std::filesystem::path scratch_;
  const std::function<void()> keep_going_;
  engine::Replay replay_;
  RecordSorter by_id_;
  int64_t selected_ = 0;
  engine::DateRange days_;
  std::set<ReconDate> new_days_;
  // By import: the days of its records, where they lie beyond those that it is stored with.
  std::map<uint32_t, engine::DateRange> wider_reach_;
};

}  // namespace reckon::store
