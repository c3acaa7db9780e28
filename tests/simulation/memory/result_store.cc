#include "domain/lists.h"
#include "tests/simulation/memory/stores.h"

namespace reckon::simulation {
namespace {

using engine::Statement;

class MemoryResultStore final : public engine::ResultStore {
 public:
  explicit MemoryResultStore(Memory& memory) : memory_(memory) {}

  int64_t NewIds(Sequence, int64_t count) override { return memory_.NewIds(count); }

  int64_t LockChannel() override { return memory_.Call().judged_position; }

  engine::ChannelView ReadView() override { return memory_.View(); }

  std::optional<Statement> FindDraft(uint32_t batch_id) override {
    const MemoryBatch& batch = memory_.BatchOf(batch_id);
    return batch.state == RevisionState::kDraft ? std::optional(batch.statement) : std::nullopt;
  }

  std::optional<KindSet> MakeCurrentRevision(const Statement& draft) override {
    Tables& tables = memory_.Call();
    const MemoryBatch* earlier = memory_.CurrentRevision(draft.date);
    MemoryBatch& batch = memory_.BatchOf(draft.batch_id);
    memory_.SetCurrentRevision(draft.date, &batch);
    tables.files.emplace_back();
    batch.import_id = tables.files.size();
    const CoveredDays day{draft.date, draft.date};
    tables.imports[batch.import_id] = {
        {.id = batch.import_id, .imported_at = memory_.Now(), .reach = day, .speaks_for = day}};
    return earlier != nullptr ? std::optional(earlier->covered_kinds) : std::nullopt;
  }

  void StoreBucket(const Statement& statement, const engine::MatchedBucket& matched) override {
    memory_.StoreBucket(statement, matched);
  }

  std::vector<int> LockBuckets(const Statement& statement, std::span<const int> buckets) override {
    const auto& marks = memory_.BatchOf(statement.batch_id).marks;
    const size_t fee_rules = memory_.FeeRulesOf(statement.date);
    std::vector<int> under_other_fees;
    for (const int bucket : buckets) {
      if (marks.at(bucket).fee_rules != fee_rules) under_other_fees.push_back(bucket);
    }
    return under_other_fees;
  }

  void MarkJudged(const Statement& statement, std::span<const int> buckets) override {
    memory_.Call();
    auto& marks = memory_.BatchOf(statement.batch_id).marks;
    for (const int bucket : buckets) marks.at(bucket).judged = true;
  }

  engine::LoneStore& lone_lists() override { return *lone_lists_; }

  std::vector<engine::GroupPast> LockPasts(std::span<const engine::StoredGroup> groups) override {
    memory_.Call();
    return Pluck(groups, [this](const engine::StoredGroup& group) { return PastOf(group.id); });
  }

  std::vector<engine::GroupPlace> Apply(const engine::GroupChanges& changes) override {
    Tables& tables = memory_.Call();
    for (const int64_t id : changes.rejudged) {
      tables.groups.at(id).moves.clear();
      tables.groups.at(id).suspended.reset();
    }
    for (const int64_t id : changes.deleted) tables.groups.erase(id);
    for (const engine::JudgedGroup& judged : changes.groups) Store(judged);
    tables.repaired_in_error.insert(changes.repaired_in_error.begin(), changes.repaired_in_error.end());
    for (const DiffChange& step : changes.judgements.steps) memory_.StoreStep(step);
    const std::vector<int64_t>& lapsed = changes.judgements.lapsed_matches;
    std::vector<engine::GroupPlace> other_members;
    for (const int64_t id : lapsed) {
      MemoryMatch& match = tables.matches[tables.match_of.at(id)];
      match.lapsed_at = memory_.Now();
      for (const int64_t other : match.members) {
        if (std::ranges::count(lapsed, other) == 0) other_members.push_back(PlaceOf(other));
      }
    }
    for (const int64_t id : changes.judgements.MadeVoid()) tables.match_of.erase(id);
    return other_members;
  }

  std::vector<uint32_t> RevisionsOf(ReconDate date) override {
    std::vector<uint32_t> ids;
    for (const MemoryBatch& batch : memory_.Call().batches) {
      if (batch.statement.date == date && batch.state != RevisionState::kDraft)
        ids.insert(ids.begin(), batch.statement.batch_id);
    }
    return ids;
  }

  std::vector<engine::GroupPlace> ReviveMatches(Instant since) override {
    Tables& tables = memory_.Call();
    std::vector<engine::GroupPlace> places;
    for (size_t at = 0; at < tables.matches.size(); ++at) {
      MemoryMatch& match = tables.matches[at];
      const auto is_still_in = [&](int64_t id) {
        return tables.match_of.contains(id) && tables.match_of[id] == at && tables.differences.at(id).closed_by_person;
      };
      if (match.lapsed_at < since || !std::ranges::all_of(match.members, is_still_in)) continue;
      match.lapsed_at.reset();
      for (const int64_t id : match.members) places.push_back(PlaceOf(id));
    }
    return places;
  }

  std::vector<engine::GroupPlace> Regroup(const std::function<MatchKey(const Difference&)>& key_of) override {
    Tables& tables = memory_.Call();
    tables.links.clear();
    std::erase_if(tables.groups, [this](const auto& entry) { return !PastOf(entry.first).latest; });
    std::vector<engine::GroupPlace> places;
    for (auto& [id, group] : tables.groups) {
      const Difference latest = *PastOf(id).latest;
      group.hash = HashReference(key_of(latest).reference);
      group.stored.match_key = key_of(latest).Text();
      places.push_back({group.hash, latest.finding.date});
    }
    return places;
  }

  Totals ReadOutcomes(const Statement& statement) override {
    return memory_.OutcomesOf(memory_.BatchOf(statement.batch_id));
  }

  void RecordJudgement(const Statement& statement, int64_t position, const std::string& rule_settings) override {
    memory_.Call();
    Statement& stored = memory_.BatchOf(statement.batch_id).statement;
    stored.feed_position = position;
    stored.rule_settings = rule_settings;
  }

  void SetJudgedPosition(int64_t position) override { memory_.Call().judged_position = position; }

 private:
  engine::GroupPlace PlaceOf(int64_t diff_id) const {
    const MemoryGroup& group = memory_.tables().groups.at(memory_.tables().differences.at(diff_id).group_id);
    return {group.hash, group.stored.dates.first};
  }

  engine::GroupPast PastOf(int64_t group_id) const {
    const Tables& tables = memory_.tables();
    engine::GroupPast past;
    for (const auto& [id, difference] : tables.differences) {
      if (difference.group_id != group_id) continue;
      past.Append(difference);
      if (!difference.closed_by_person || !tables.match_of.contains(id)) continue;
      past.matches[id] = tables.matches[tables.match_of.at(id)].lapsed_at ? engine::ManualMatch::kLapsed
                                                                          : engine::ManualMatch::kStands;
    }
    for (const engine::Repair& repair : tables.repairs) {
      if (repair.group_id != group_id || repair.state == engine::RepairState::kRefused) continue;
      past.repaired.push_back(repair.diff_id);
      past.repaired_claims.push_back(repair.claim);
      past.repaired_dates.push_back(repair.date);
      if (tables.repaired_in_error.contains(group_id)) past.claim_repaired_in_error = repair.claim;
    }
    for (const auto& [move, tally] : tables.groups.at(group_id).moves)
      past.decision_stood |= past.latest && past.latest->closed_by_person && move.to == Outcome::kDifference;
    return past;
  }

  void Store(const engine::JudgedGroup& judged) {
    Tables& tables = memory_.tables();
    const Group& group = *judged.group;
    MemoryGroup& stored = tables.groups[judged.id] = {
        {judged.id, group.key.Text(), judged.dates}, judged.hash, judged.may_gain_host, group.moves};
    if (group.Is(Outcome::kSuspended)) stored.suspended = static_cast<const RecordFigures&>(group.verdict.lead());
    for (const RefHash linked : judged.linked_hashes)
      tables.links.insert({{judged.hash, linked}, {linked, judged.hash}});
  }

  Memory& memory_;
  const std::unique_ptr<engine::LoneStore> lone_lists_ = OpenLoneStore(memory_);
};

}  // namespace

std::unique_ptr<engine::ResultStore> OpenResultStore(Memory& memory) {
  return std::make_unique<MemoryResultStore>(memory);
}

}  // namespace reckon::simulation
