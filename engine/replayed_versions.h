#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/record_replay.h"

namespace reckon::engine {

// The versions of some records, in memory, while their imports are applied again.
class ReplayedVersions final : public VersionTable {
 public:
  struct Row {
    StoredVersion version;
    VersionPlace place;
    // Unset for a deletion, and for a version that only repeats one before it.
    std::optional<RecordView> record;
  };

  // `store` is asked only who delivered a version. A record is known by its place in `sorted_ids`.
  ReplayedVersions(VersionTable& store, std::span<const std::string_view> sorted_ids);

  // The row's record must outlive this object.
  void Append(size_t record, Row row);
  // `words` are in order of record. An export also takes back what it lacks.
  void Deliver(uint32_t import_id, const Delivery& delivery, const MatchRules& rules, const SealedDays& sealed,
               std::span<const ReplayedWord> words, ReplayCounts& counts);

  size_t IndexOf(std::string_view payment_id) const { return index_of_.at(payment_id); }
  std::span<const Row> RowsOf(size_t record) const { return rows_[record]; }
  const Delivery& DeliveryOf(uint32_t import_id);
  // Reads many at once.
  void LoadDeliveries(std::vector<uint32_t> import_ids);

  RecordHistories ReadHistories(std::span<const std::string_view> sorted_ids) override;
  std::map<uint32_t, Delivery> ReadDeliveries(std::span<const uint32_t> file_ids) override;
  void ReadVersionsUnder(ReconDate date, std::span<const RefHash> hashes, RecordSet& into) override;
  uint32_t AddFile(const SourceFile&) override { return arriving_; }
  void Apply(const VersionChanges& changes) override;
  void Finish(FeedChange change) override { last_flow_no_ = change.reached.last_flow_no; }

 private:
  // The records that contradict what is there, in order, and the cause for the first.
  struct Conflicts {
    std::vector<std::string_view> payment_ids;
    std::string first;
  };

  Conflicts Plan(Delivery delivery, const MatchRules& rules, const SealedDays& sealed,
                 std::span<const ReplayedWord> words, std::span<const size_t> lacking);
  std::vector<size_t> LackingFrom(const Export& now, std::span<const ReplayedWord> words) const;

  VersionTable& store_;
  std::span<const std::string_view> ids_;
  absl::flat_hash_map<std::string_view, size_t> index_of_;
  std::vector<std::vector<Row>> rows_;
  RecordSet texts_;
  std::map<uint32_t, Delivery> deliveries_;
  // By the export's feed, and the day: the records that it has ever held for that day.
  std::map<std::pair<std::string, ReconDate>, std::vector<size_t>> held_;
  uint32_t arriving_ = 0;
  // These numbers only tell rows apart, and are above any that is stored.
  int64_t last_flow_no_ = int64_t{1} << 60;
};

}  // namespace reckon::engine
