#pragma once

#include <filesystem>

#include "engine/lone_store.h"
#include "store/channels.h"

// The lists of lone records, which engine/lone_list.h describes.
namespace reckon::store {

// Records that do not fit in memory wait in `scratch`, or if that is empty, in the system's temporary folder.
std::unique_ptr<engine::LoneStore> OpenLoneStore(Connection& db, const Channel& channel, std::filesystem::path scratch);

// Stores the bucket's lone records as a list if it is full of them. Returns what else it has left over.
engine::LeftOver StoreLoneRecords(Connection& db, uint32_t batch_id, const engine::MatchedBucket& matched);

// By bucket.
std::map<int, engine::LoneList> ReadLoneLists(Connection& db, uint32_t batch_id);

// By day, and in order: the hashes of the rows that are suspended in a list of its current revision.
struct SuspendedLoneRows {
  uint32_t batch_id = 0;
  std::vector<RefHash> hashes;
};
std::map<ReconDate, SuspendedLoneRows> ReadSuspendedLoneRows(Connection& db, const Channel& channel,
                                                             engine::DateRange dates);

// Empty unless a list of the day's current revision has a record under that hash.
std::optional<Outcome> OutcomeOfLoneRecord(Connection& db, const Channel& channel, ReconDate date, RefHash hash);

}  // namespace reckon::store
