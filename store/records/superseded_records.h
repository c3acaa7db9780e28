#pragma once

#include "engine/record_history.h"
#include "spool/sorter.h"
#include "store/channels.h"

namespace reckon::store {

// Gathers the records that a delivery makes cease to be current, and ends them in the order of their table. They come
// in order of id, in which each would be on another page.
class SupersededRecords {
 public:
  explicit SupersededRecords(const std::filesystem::path& scratch);

  void Add(ReconDate date, const engine::VersionPlace& place);
  void EndAt(Connection& db, const Channel& channel, int64_t position);

 private:
  Sorter by_place_;
};

// Sorts as payment_flow_recon does within a channel.
std::string SortKeyOfPlace(ReconDate date, RefHash hash);

}  // namespace reckon::store
