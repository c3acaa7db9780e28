#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>

#include "adapters/spool/record_sorter.h"
#include "adapters/store/feed.h"

namespace reckon::store {

struct FlowImportResult {
  // The same file was imported before, so its records were not looked at.
  bool seen_before = false;
  int64_t read = 0;
  int64_t added = 0;
  // New current versions of known records, deletions included.
  int64_t updated = 0;
  // Older versions, kept for the record.
  int64_t outdated = 0;
  // Left out, because they would change a day that pruning has sealed.
  int64_t sealed = 0;
  int64_t position = 0;
  bool coverage_grew = false;
};

struct FlowDelivery {
  SourceFile file;
  std::string source{kEverySource};
  std::optional<Span> covers;
  // Hears of each record that contradicts another, and is left out. It may throw, to refuse the whole delivery.
  std::function<void(const RecordView& record, const std::string& cause)> on_conflict;
};

// The day that the record is stored under. Throws InputRefused for an absurd time.
ReconDate DayOfFlow(const RecordView& record, const Channel& channel);

// Visits `columns` of payment_flow_version for these payment_ids, each id's oldest row first.
void ForEachVersionRow(Connection& db, const Channel& channel, std::span<const std::string_view> sorted_ids,
                       const mysql::Sql& columns, const std::function<void(mysql::Row&)>& visit);

// One delivery of the merchant's records. It is stored whole or not at all, at the feed's next position.
class FlowImport {
 public:
  FlowImport(Channel channel, const std::filesystem::path& scratch)
      : channel_(std::move(channel)), scratch_(scratch), by_id_(scratch) {}

  // Versions of one payment_id count in the order in which they are added. Throws InputRefused for an absurd time.
  void Add(RecordView record);
  void AddDeletion(std::string_view payment_id, std::optional<int64_t> version);

  // Call it outside any transaction, before Commit.
  void Prepare(Connection& db) const;
  // May be part of a larger transaction, in which a live feed also stores its offsets.
  FlowImportResult Commit(Connection& db, const FlowDelivery& delivery);

 private:
  Channel channel_;
  std::filesystem::path scratch_;
  RecordSorter by_id_;
  std::set<ReconDate> dates_;
  int64_t count_ = 0;
};

}  // namespace reckon::store
