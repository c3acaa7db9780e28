#pragma once

#include <deque>
#include <future>
#include <optional>
#include <string>

#include "domain/match_key.h"
#include "store/pool.h"

// A large import stores its new rows on several connections, which commit as they go. Nobody reads these rows, because
// their flow numbers lie beyond the feed's, until the import's own transaction moves the feed on. Whoever moves a feed
// on must therefore first discard what a failed import has left.
namespace reckon::store {

// A condition on a row of payment_flow_recon or payment_flow_version. A query for one feed position does not need it.
mysql::Sql IsPublished(int channel_id);

// The keys between which some rows lie.
struct RowRange {
  // With a day it is of records, by their hashes. Without one it is of versions, by their ids.
  std::optional<ReconDate> date;
  RefHash first_hash = 0;
  RefHash last_hash = 0;
  std::string first_id;
  std::string last_id;
};

// The rows of one import. Its transaction on `db` must hold LockFeed throughout, and nothing may be left to discard.
class StagedRows {
 public:
  using Load = void (*)(Connection&, std::string_view rows);

  StagedRows(Connection& db, Pool& pool, int channel_id) : db_(db), pool_(pool), channel_id_(channel_id) {}

  // Waits only while all connections are busy. Throws if an earlier part has failed.
  void Add(Load load, std::string rows, RowRange range);
  // Waits for all parts. They are published if the transaction moves the feed past them and commits.
  void Finish();

 private:
  void Begin();
  void StorePart(int part_no, Load load, std::string_view rows, const RowRange& range) const;
  void WaitUntilAtMost(size_t loading);

  Connection& db_;
  Pool& pool_;
  const int channel_id_;
  // Empty until the first part.
  std::string token_;
  int parts_ = 0;
  // Last, so that it waits for its threads before the others end.
  std::deque<std::future<void>> loading_;
};

// Removes what failed imports have left, and keeps their connections from adding more. It waits for an import that is
// under way. Outside a transaction, it commits after each part. Returns whether there was anything.
bool DiscardStagedRows(Connection& db, int channel_id);

}  // namespace reckon::store
