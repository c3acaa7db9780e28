#include "tests/simulation/memory/stores.h"

namespace reckon::simulation {
namespace {

using engine::DateRange;
using engine::Statement;

class MemoryChangeSource final : public engine::ChangeSource {
 public:
  explicit MemoryChangeSource(Memory& memory) : memory_(memory) {}

  std::vector<RefHash> GroupsWithin(DateRange dates) override {
    return Groups(dates, [](const MemoryGroup&) { return true; });
  }

  std::vector<RefHash> GroupsThatMayGainAHost(DateRange dates) override {
    return Groups(dates, [](const MemoryGroup& group) { return group.may_gain_host; });
  }

  bool AnyGroupWithin(DateRange dates) override { return !GroupsWithin(dates).empty(); }

  std::vector<RefHash> GroupsTouchedBy(const engine::DaySide& side, int64_t after_position, DateRange dates) override {
    const bool billed = side.side == Side::kChannel;
    std::vector<RefHash> touched;
    for (const StoredRecord& r : billed ? memory_.BatchOf(side.batch_id).rows : memory_.tables().records) {
      const bool changed = r.since_position > after_position || r.until_position > after_position;
      if (billed || (changed && r.record.date == side.date)) touched.push_back(r.hash);
    }
    return Groups(dates, [&](const MemoryGroup& group) { return Has(touched, group.hash); });
  }

  std::vector<RefHash> KeylessRowsOf(const Statement& statement) override { return Keyless(statement.batch_id, -1); }

  std::vector<RefHash> KeylessRecordsChangedAfter(int64_t position) override { return Keyless(0, position); }

  std::vector<int> StaleBuckets(const Statement& statement) override {
    std::vector<int> stale;
    const auto& marks = memory_.BatchOf(statement.batch_id).marks;
    for (const auto& [bucket, position] : memory_.Call().feed_changes.at(statement.date)) {
      if (position > marks.at(bucket).position) stale.push_back(bucket);
    }
    return stale;
  }

  std::map<ReconDate, std::vector<int>> UnjudgedBuckets() override {
    std::map<ReconDate, std::vector<int>> by_day;
    for (const MemoryBatch& batch : memory_.Call().batches) {
      if (batch.state != RevisionState::kCurrent) continue;
      std::vector<int> buckets;
      for (int bucket = 0; bucket < kBucketCount; ++bucket) {
        if (!batch.marks.at(bucket).judged) buckets.push_back(bucket);
      }
      if (!buckets.empty()) by_day[batch.statement.date] = std::move(buckets);
    }
    return by_day;
  }

  std::vector<RefHash> LeftOverIn(const Statement& statement, std::span<const int> buckets) override {
    memory_.Call();
    std::vector<RefHash> hashes;
    for (const auto& [bucket, matched] : memory_.BatchOf(statement.batch_id).buckets) {
      if (!Has(buckets, bucket)) continue;
      for (const auto& [hash, other_hash] : matched.left_over) hashes.push_back(hash);
    }
    return hashes;
  }

  std::map<int, PrintList> MatchedKeysIn(const Statement& statement, std::span<const int> buckets) override {
    std::map<int, PrintList> by_bucket;
    for (const auto& [bucket, matched] : memory_.BatchOf(statement.batch_id).buckets) {
      if (!matched.matched_keys.empty() && Has(buckets, bucket)) by_bucket[bucket] = matched.matched_keys;
    }
    return by_bucket;
  }

  void ScanMatchedKeys(std::span<const uint32_t> batch_ids, std::span<const int> buckets,
                       const std::function<void(int, std::string_view)>& visit) override {
    memory_.Call();
    for (const uint32_t id : batch_ids) {
      for (const auto& [bucket, keys] : MatchedKeysIn({id}, buckets)) visit(bucket, keys.Pack().prints);
    }
  }

  std::vector<engine::GroupPlace> LostEvidenceOfRefusedRepairs() override {
    const Tables& tables = memory_.Call();
    std::vector<engine::GroupPlace> places;
    for (const engine::Repair& repair : tables.repairs) {
      const Difference& d = tables.differences.at(repair.diff_id);
      if (repair.state == engine::RepairState::kRefused && d.finding.type == DiffType::kRepairEvidenceGone &&
          IsOpen(d.status)) {
        const MemoryGroup& group = tables.groups.at(repair.group_id);
        places.push_back({group.hash, group.stored.dates.first});
      }
    }
    return places;
  }

  void ForEachSuspension(const std::function<void(RefHash, const RecordFigures&)>& visit) override {
    for (const auto& [id, group] : memory_.Call().groups) {
      if (group.suspended) visit(group.hash, *group.suspended);
    }
  }

 private:
  std::vector<RefHash> Groups(DateRange dates, const std::function<bool(const MemoryGroup&)>& is_sought) {
    std::vector<RefHash> hashes;
    for (const auto& [id, group] : memory_.Call().groups) {
      if (group.stored.dates.Overlaps(dates) && is_sought(group)) hashes.push_back(group.hash);
    }
    return hashes;
  }

  std::vector<RefHash> Keyless(uint32_t batch_id, int64_t after_position) {
    std::vector<RefHash> hashes;
    for (const auto& [key, position] : memory_.Call().keyless) {
      if (key.second == batch_id && position > after_position) hashes.push_back(key.first);
    }
    return hashes;
  }

  Memory& memory_;
};

}  // namespace

std::unique_ptr<engine::ChangeSource> OpenChangeSource(Memory& memory) {
  return std::make_unique<MemoryChangeSource>(memory);
}

}  // namespace reckon::simulation
