#include <absl/cleanup/cleanup.h>

#include "domain/hand_match.h"
#include "domain/invariant.h"
#include "domain/lists.h"
#include "engine/import.h"
#include "engine/second_level.h"
#include "tests/simulation/memory/corrections.h"
#include "tests/simulation/memory/stores.h"

namespace reckon::simulation {
namespace {

class MemoryDeployment final : public Deployment {
 public:
  MemoryDeployment(const MatchRules& rules, Crashes& crashes, FileGuards guards)
      : memory_(rules, crashes), guards_(guards) {}

  std::string name() const override { return "memory"; }
  const MatchRules& rules() const override { return memory_.rules(); }
  void SetFees(std::shared_ptr<const FeeSchedule> fees) override {
    MatchRules changed = rules();
    changed.fees = std::move(fees);
    memory_.SetRules(changed);
  }

  void SetPasses(std::shared_ptr<const RuleSet> passes) override {
    MatchRules changed = rules();
    changed.passes = std::move(passes);
    memory_.SetRules(changed);
  }

  engine::RuleStore& rule_matches() override { return *rule_matches_; }

  void BreakRuleMatch(int64_t id) override {
    memory_.Transact([&] {
      memory_.Call().rule_matches.at(id).role_of_first.state = engine::RuleMatchState::kBroken;
      engine::JudgeBrokenMatch(Stores(), rules(), id);
    });
  }

  uint32_t AddDraft(ReconDate date, const std::vector<Record>& rows, KindSet covered_kinds) override {
    return memory_.AddDraft(date, rows, covered_kinds);
  }

  void RunShards(uint32_t batch_id) override { MatchAllBuckets(memory_, batch_id); }

  std::optional<uint32_t> CurrentBatch(ReconDate date) override {
    const MemoryBatch* batch = memory_.CurrentRevision(date);
    return batch != nullptr ? std::optional(batch->statement.batch_id) : std::nullopt;
  }

  void RunSecondLevel(std::optional<uint32_t> batch_id, const std::function<void()>& keep_going) override {
    memory_.Transact([&] { engine::RunSecondLevel(Stores(), rules(), batch_id, keep_going); });
  }

  engine::ImportResult Import(const engine::Delivery& delivery, const std::vector<Incoming>& records) override {
    std::vector<Incoming> sorted = records;
    std::ranges::stable_sort(sorted, {},
                             [](const Incoming& entry) -> const std::string& { return entry.record.payment_id; });
    engine::IncomingRecords incoming{std::ssize(sorted), {}, [&](const engine::IncomingRecords::Visit& visit) {
                                       for (const auto& [record, deleted] : sorted) visit(View(record), deleted);
                                     }};
    for (auto& [record, deleted] : sorted) {
      if (deleted) record = Tombstone(record);
      if (!deleted) incoming.dates.insert(record.date);
    }
    engine::ImportResult result;
    memory_.Transact(
        [&] { result = engine::ImportRecords(*OpenVersionStore(memory_, guards_), rules(), delivery, incoming); });
    return result;
  }

  void DeclareComplete(Span span) override { memory_.Call().vouched.Add(span); }

  void AddLiveRows(const std::vector<Record>& payments, const engine::ReferenceIndex& returns) override {
    Tables& tables = memory_.Call();
    tables.has_live_source = true;
    for (const Record& row : payments)
      tables.live_rows.try_emplace(ClaimOf(View(row)), MemoryLiveRow{row, HashOf(View(row), rules().keys)});
    memory_.StoreIndex(returns, 0, 0);
  }

  uint32_t ImportOfStatement(ReconDate date) override { return memory_.CurrentRevision(date)->import_id; }

  void Undo(uint32_t import_id, const ReadAgain& read_again, const std::function<void()>& keep_going) override {
    memory_.Transact([&] {
      RunSecondLevel(std::nullopt, keep_going);
      engine::CorrectResults(Stores(), rules(), WithdrawImport(memory_, import_id, read_again), keep_going);
    });
  }

  void StageRebuild(const MatchRules& rebuilt, const ReadAgain& read_again, const std::function<void()>&) override {
    Under(rebuilt, [&] { StageRecords(memory_, read_again); });
  }

  void CommitRebuild(const MatchRules& rebuilt, const std::function<void()>& keep_going) override {
    const MatchRules before = rules();
    Under(rebuilt, [&] { engine::CorrectResults(Stores(), rules(), SwitchToRebuilt(memory_, before), keep_going); });
    memory_.SetRules(rebuilt);
  }

  void MatchByHand(const std::vector<DiffChange>& steps) override {
    Tables& tables = memory_.Call();
    for (const DiffChange& step : steps) {
      Invariant(tables.match_of.emplace(step.after.id, tables.matches.size()).second,
                "a difference is in one match at most");
      memory_.StoreStep(step);
    }
    tables.matches.push_back({Distinct(Pluck(steps, [](const DiffChange& step) { return step.after.id; }))});
  }

  std::vector<int64_t> TakeMatchBack(int64_t diff_id, std::string_view actor) override {
    Tables& tables = memory_.Call();
    if (!tables.match_of.contains(diff_id)) return {};
    const MemoryMatch& match = tables.matches[tables.match_of[diff_id]];
    if (match.lapsed_at) return {};
    for (const int64_t id : match.members) {
      const Difference& member = tables.differences.at(id);
      std::vector<ReconDate> days;
      for (const auto& [move, tally] : tables.groups.at(member.group_id).moves) {
        if (move.side == member.finding.lead().side && move.to == Outcome::kDifference) days.push_back(move.date);
      }
      memory_.StoreStep(TakeBack(member, days, "a mistake", actor));
      tables.match_of.erase(id);
    }
    return match.members;
  }

  std::unique_ptr<engine::RepairStore> OpenRepairStore() override { return simulation::OpenRepairStore(memory_); }

  std::vector<Difference> Differences() override {
    return Pluck(memory_.tables().differences, [](const auto& entry) { return entry.second; });
  }

  engine::RecordHistories Versions() override {
    engine::RecordHistories histories;
    for (const auto& [id, versions] : memory_.tables().versions) {
      for (const auto& [version, place] : versions) histories[id].Append(version, place);
    }
    return histories;
  }

  Observed Observe() override {
    const Tables& tables = memory_.tables();
    Observed seen{.differences = Differences(), .repairs = tables.repairs, .repair_events = tables.repair_events};
    for (const StoredRecord& r : tables.records) {
      if (!r.until_position) seen.records.push_back(r.record);
    }
    for (const MemoryBatch& batch : tables.batches) {
      if (batch.state == RevisionState::kCurrent) seen.outcomes[batch.statement.date] = memory_.OutcomesOf(batch);
    }
    for (const auto& [id, group] : tables.groups) seen.suspensions += group.suspended ? 1 : 0;
    for (const MemoryBatch& batch : tables.batches) {
      for (const auto& [bucket, list] : batch.lone_lists)
        seen.suspensions += std::ranges::count(list.records, Outcome::kSuspended, &engine::LoneRecord::outcome);
    }
    return seen;
  }

 private:
  engine::SecondLevelStores Stores() {
    return {*groups_, *changes_, *results_, *rule_matches_, memory_.tables().has_live_source ? live_.get() : nullptr};
  }

  // One transaction, under other rules than the channel has.
  void Under(const MatchRules& other, const std::function<void()>& body) {
    const absl::Cleanup restore = [this, own = rules()] { memory_.SetRules(own); };
    memory_.SetRules(other);
    memory_.Transact(body);
  }

  // A feed's deletion names nothing but the record and its version.
  static Record Tombstone(const Record& record) {
    Record tombstone;
    tombstone.payment_id = record.payment_id;
    tombstone.version = record.version;
    return tombstone;
  }

  Memory memory_;
  const FileGuards guards_;
  const std::unique_ptr<engine::GroupSource> groups_ = OpenGroupSource(memory_);
  const std::unique_ptr<engine::ChangeSource> changes_ = OpenChangeSource(memory_);
  const std::unique_ptr<engine::ResultStore> results_ = OpenResultStore(memory_);
  const std::unique_ptr<engine::RuleStore> rule_matches_ = OpenRuleStore(memory_);
  const std::unique_ptr<engine::LiveStore> live_ = OpenLiveStore(memory_);
};

}  // namespace

std::unique_ptr<Deployment> OpenMemoryDeployment(const MatchRules& rules, Crashes& crashes) {
  return std::make_unique<MemoryDeployment>(rules, crashes, FileGuards::kOn);
}

std::unique_ptr<Deployment> OpenUnguardedDeployment(const MatchRules& rules, Crashes& crashes) {
  return std::make_unique<MemoryDeployment>(rules, crashes, FileGuards::kOff);
}

}  // namespace reckon::simulation
