#pragma once

#include <filesystem>
#include <optional>
#include <set>

#include "engine/delivery.h"
#include "spool/record_sorter.h"
#include "store/feed.h"

namespace reckon::store {

class Pool;

// One delivery of the merchant's records. It is stored whole or not at all, at the feed's next position.
class RecordImport {
 public:
  RecordImport(Channel channel, const std::filesystem::path& scratch)
      : channel_(std::move(channel)), scratch_(scratch), by_id_(scratch) {}

  // Versions of one payment_id count in the order in which they are added. Throws InputRefused for an absurd time.
  // Returns the day that it is stored under.
  ReconDate Add(RecordView record);
  void AddDeletion(std::string_view payment_id, std::optional<int64_t> version);

  // Call it outside any transaction, before Commit.
  void Prepare(Connection& db) const;
  // In its place, if Commit will be rolled back. A new partition would stay, so it adds only those for days that are
  // `needed`. Commit counts the records of the other days, but stores no rows where there is no partition.
  void PrepareTrial(Connection& db, const std::function<bool(ReconDate)>& needed);
  // May be part of a larger transaction, in which a live feed also stores its offsets. An export's days become covered.
  engine::ImportResult Commit(Connection& db, const engine::Delivery& delivery);
  // The same outside any transaction. A large delivery is loaded on further connections of the pool.
  engine::ImportResult CommitOnItsOwn(Connection& db, Pool& pool, const engine::Delivery& delivery);

 private:
  engine::ImportResult Store(Connection& db, Pool* staging_pool, const engine::Delivery& delivery);
  std::set<ReconDate> UnsealedDates(Connection& db) const;

  Channel channel_;
  std::filesystem::path scratch_;
  RecordSorter by_id_;
  std::set<ReconDate> dates_;
  bool is_trial_ = false;
  std::set<ReconDate> days_without_rows_;
  int64_t count_ = 0;
};

}  // namespace reckon::store
