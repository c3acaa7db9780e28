#pragma once

#include <set>
#include <utility>

#include "domain/batch_states.h"
#include "engine/lone_store.h"
#include "engine/result_store.h"
#include "engine/undo_scope.h"
#include "engine/version_store.h"
#include "tests/simulation/crashes.h"
#include "tests/simulation/deployment.h"

namespace reckon::simulation {

struct StoredRecord {
  Record record;
  RefHash hash = 0;
  RefHash other_hash = 0;
  // The rest is for the merchant's records.
  int64_t flow_no = 0;
  int64_t since_position = 0;
  std::optional<int64_t> until_position;
};

struct BucketMark {
  int64_t position = 0;
  size_t fee_rules = 0;
  bool judged = true;
};

struct MemoryBatch {
  engine::Statement statement;
  RevisionState state = RevisionState::kDraft;
  KindSet covered_kinds;
  std::vector<StoredRecord> rows;
  // Empty until the shards have run.
  std::vector<BucketMark> marks;
  // Only those that hold anything.
  std::map<int, engine::MatchedBucket> buckets;
  // Zero for the draft of a run.
  uint32_t import_id = 0;
  // By bucket. None is empty.
  std::map<int, engine::LoneList> lone_lists;
};

struct MemoryVersion {
  StoredVersion version;
  engine::VersionPlace place;
};

struct MemoryGroup {
  engine::StoredGroup stored;
  RefHash hash = 0;
  bool may_gain_host = false;
  std::map<Move, Tally> moves;
  std::optional<RecordFigures> suspended;
};

struct MemoryMatch {
  // As it was made, and in order of id.
  std::vector<int64_t> members;
  std::optional<Instant> lapsed_at;
};

struct MemoryRuleMatch {
  engine::StoredRuleMatch stored;
  engine::RuleRole role_of_first;
  std::vector<StoredRecord> records;
};

struct MemoryImport : engine::PastImport {
  // Only records have one.
  std::optional<engine::Delivery> delivery;
};

struct MemoryLiveRow {
  Record record;
  RefHash hash = 0;
  bool kept = false;
};

// What a rollback takes back.
struct Tables {
  // A batch's id is its place here, plus one. So is a file's.
  std::vector<MemoryBatch> batches;
  std::vector<engine::Delivery> files;
  // By the id of its file.
  std::map<uint32_t, MemoryImport> imports;

  engine::FeedPosition feed;
  int64_t judged_position = 0;
  // What exports have declared complete, and what the live feed has.
  Coverage exported;
  Coverage vouched;
  std::vector<StoredRecord> records;
  std::map<std::string, std::vector<MemoryVersion>, std::less<>> versions;
  // The position that last changed each day's buckets.
  std::map<ReconDate, std::map<int, int64_t>> feed_changes;
  // By hash and batch id, which is zero for the merchant's records: the position that last changed one.
  std::map<std::pair<RefHash, uint32_t>, int64_t> keyless;
  std::set<uint64_t> returned;

  std::map<int64_t, MemoryGroup> groups;
  std::set<std::pair<RefHash, RefHash>> links;
  std::map<int64_t, MemoryRuleMatch> rule_matches;
  std::vector<ReconDate> days_due_for_rules;
  std::map<int64_t, Difference> differences;
  std::vector<std::pair<int64_t, std::string>> reasons;
  std::vector<MemoryMatch> matches;
  // By difference: the place of its match among those.
  std::map<int64_t, size_t> match_of;
  std::vector<engine::Repair> repairs;
  // By group.
  std::set<int64_t> repaired_in_error;
  std::vector<std::string> repair_events;

  // Whether the channel has ever told of anything.
  bool has_live_source = false;
  // By claim.
  std::map<uint64_t, MemoryLiveRow> live_rows;
  DayFacts live_facts;

  Coverage coverage() const {
    Coverage all = exported;
    all.Add(vouched);
    return all;
  }
};

// One channel in memory, for one thread. It has no locks.
class Memory {
 public:
  Memory(MatchRules rules, Crashes& crashes) : rules_(std::move(rules)), crashes_(crashes) {}

  // Each call of a store begins here, so the process may die before any of them.
  Tables& Call() {
    crashes_.Tick();
    return tables_;
  }
  Tables& tables() { return tables_; }
  void Transact(const std::function<void()>& body);

  const MatchRules& rules() const { return rules_; }
  void SetRules(MatchRules rules);
  // Later at each call.
  Instant Now() { return now_ += Duration(1); }
  int64_t NewIds(int64_t count) { return std::exchange(next_id_, next_id_ + count); }

  MemoryBatch& BatchOf(uint32_t id) { return tables_.batches.at(id - 1); }
  // Null if the day has none.
  MemoryBatch* CurrentRevision(ReconDate date);
  engine::ChannelView View() const;
  Totals OutcomesOf(const MemoryBatch& batch) const;
  size_t FeeRulesOf(ReconDate date);
  StoredRecord ToStore(const RecordView& record) const;

  // Returns its batch id.
  uint32_t AddDraft(ReconDate date, const std::vector<Record>& rows, KindSet covered_kinds);
  // Null leaves the day without one.
  void SetCurrentRevision(ReconDate date, MemoryBatch* batch);
  void StoreBucket(const engine::Statement& statement, const engine::MatchedBucket& matched);
  void StoreIndex(const engine::ReferenceIndex& index, uint32_t batch_id, int64_t position);
  // Throws BrokenInvariant unless it is the difference's next version.
  void StoreStep(const DiffChange& step);

  template <class Visit>
  void ForEachOf(const engine::DaySide& side, Visit visit) {
    if (side.side == Side::kChannel) {
      for (const StoredRecord& row : BatchOf(side.batch_id).rows) visit(row);
      return;
    }
    for (const StoredRecord& r : tables_.records) {
      const bool current = r.since_position <= side.position && (!r.until_position || r.until_position > side.position);
      if (current && r.record.date == side.date) visit(r);
    }
  }

 private:
  MatchRules rules_;
  Crashes& crashes_;
  Tables tables_;
  bool in_transaction_ = false;
  int64_t next_id_ = 1;
  Instant now_;
  std::map<ReconDate, size_t> fee_rules_;
};

template <class Values, class Value>
bool Has(const Values& values, const Value& value) {
  return std::ranges::find(values, value) != values.end();
}

}  // namespace reckon::simulation
