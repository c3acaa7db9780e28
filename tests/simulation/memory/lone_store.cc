#include "domain/lists.h"
#include "tests/simulation/memory/stores.h"

namespace reckon::simulation {
namespace {

using engine::Statement;

class MemoryRecordsByHash final : public engine::RecordsByHash {
 public:
  void Add(RefHash hash, const RecordView& record) override { records_[hash].push_back(Own(record)); }

  void ForEachHash(const std::function<void(std::span<const RecordView>)>& visit) override {
    for (const auto& [hash, records] : records_) visit(Pluck(records, View));
  }

 private:
  std::map<RefHash, std::vector<Record>> records_;
};

class MemoryLoneStore final : public engine::LoneStore {
 public:
  explicit MemoryLoneStore(Memory& memory) : memory_(memory) {}

  std::map<ReconDate, engine::LoneDay> Days() override {
    std::map<ReconDate, engine::LoneDay> days;
    for (const MemoryBatch& batch : memory_.Call().batches) {
      if (batch.state != RevisionState::kCurrent) continue;
      for (const auto& [bucket, list] : batch.lone_lists) {
        engine::LoneDay& day = days[batch.statement.date];
        day.buckets.push_back(bucket);
        if (list.suspended_times.empty()) continue;
        day.suspended_times.Include(list.suspended_times.first);
        day.suspended_times.Include(list.suspended_times.last);
      }
    }
    return days;
  }

  engine::LoneList LockList(const Statement& statement, int bucket) override {
    const MemoryBatch& batch = memory_.BatchOf(statement.batch_id);
    const bool has_one = batch.lone_lists.contains(bucket) && batch.marks.at(bucket).judged;
    return has_one ? batch.lone_lists.at(bucket) : engine::LoneList();
  }

  void Apply(const Statement& statement, int bucket, const engine::LoneListChange& change) override {
    memory_.Call();
    MemoryBatch& batch = memory_.BatchOf(statement.batch_id);
    batch.lone_lists.erase(bucket);
    if (!change.list.records.empty()) batch.lone_lists[bucket] = change.list;
    engine::MatchedBucket& matched = batch.buckets.at(bucket);
    for (const auto& [key, tally] : change.totals) matched.totals[key] += tally;
    std::ranges::copy(change.left_over, std::back_inserter(matched.left_over));
  }

  std::vector<RefHash> LeftOverAmong(const Statement& statement, engine::Hashes hashes) override {
    std::vector<RefHash> found;
    for (const auto& [bucket, matched] : memory_.BatchOf(statement.batch_id).buckets) {
      for (const auto& [hash, other_hash] : matched.left_over) {
        if (Has(hashes, hash)) found.push_back(hash);
      }
    }
    return found;
  }

  std::vector<RefHash> HashesOf(const engine::DaySide& side, int64_t after_position) override {
    std::vector<RefHash> hashes;
    memory_.ForEachOf(side, [&](const StoredRecord& r) {
      if (side.side == Side::kChannel || r.since_position > after_position) hashes.push_back(r.hash);
    });
    return hashes;
  }

  std::vector<RefHash> HashesNeedingNoMatch(const Statement& statement, int64_t position) override {
    std::vector<RefHash> hashes;
    for (const auto& side :
         {engine::DaySide::RowsOf(statement), engine::DaySide::RecordsOf(statement.date, position)}) {
      memory_.ForEachOf(side, [&](const StoredRecord& r) {
        if (!r.record.settled() || r.record.settlement_only) hashes.push_back(r.hash);
      });
    }
    return hashes;
  }

  std::unique_ptr<engine::RecordsByHash> NewRecordsByHash() override { return std::make_unique<MemoryRecordsByHash>(); }

 private:
  Memory& memory_;
};

}  // namespace

std::unique_ptr<engine::LoneStore> OpenLoneStore(Memory& memory) { return std::make_unique<MemoryLoneStore>(memory); }

}  // namespace reckon::simulation
