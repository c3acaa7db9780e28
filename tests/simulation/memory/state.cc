#include "tests/simulation/memory/state.h"

#include <fmt/core.h>

#include "domain/fees.h"
#include "domain/invariant.h"

namespace reckon::simulation {

void Memory::Transact(const std::function<void()>& body) {
  if (in_transaction_) return body();
  Tables before = tables_;
  in_transaction_ = true;
  try {
    body();
    crashes_.Tick();
  } catch (...) {
    tables_ = std::move(before);
    in_transaction_ = false;
    throw;
  }
  in_transaction_ = false;
}

void Memory::SetRules(MatchRules rules) {
  rules_ = std::move(rules);
  fee_rules_.clear();
}

MemoryBatch* Memory::CurrentRevision(ReconDate date) {
  for (MemoryBatch& batch : tables_.batches) {
    if (batch.state == RevisionState::kCurrent && batch.statement.date == date) return &batch;
  }
  return nullptr;
}

engine::ChannelView Memory::View() const {
  engine::ChannelView view{.position = tables_.feed.position, .completeness = {.feed = tables_.coverage()}};
  for (const MemoryBatch& batch : tables_.batches) {
    if (batch.state != RevisionState::kCurrent) continue;
    view.completeness.statements[batch.statement.date] = batch.covered_kinds;
    view.statements[batch.statement.date] = batch.statement;
  }
  for (const auto& [date, buckets] : tables_.feed_changes) {
    for (const auto& [bucket, position] : buckets) view.record_days[date] = std::max(view.record_days[date], position);
  }
  return view;
}

Totals Memory::OutcomesOf(const MemoryBatch& batch) const {
  Totals totals;
  for (const auto& [bucket, matched] : batch.buckets) {
    for (const auto& [key, tally] : matched.totals) totals[key] += tally;
  }
  for (const auto& [id, group] : tables_.groups) ApplyMoves(group.moves, batch.statement.date, totals);
  std::erase_if(totals, [](const auto& entry) { return entry.second == Tally{}; });
  return totals;
}

size_t Memory::FeeRulesOf(ReconDate date) {
  const auto [entry, is_new] = fee_rules_.try_emplace(date);
  if (is_new) entry->second = std::hash<std::string>()(DescribeFeeRules(rules_, date));
  return entry->second;
}

StoredRecord Memory::ToStore(const RecordView& record) const {
  return {Own(record), HashOf(record, rules_.keys), HashReference(OtherReference(record, rules_.keys))};
}

uint32_t Memory::AddDraft(ReconDate date, const std::vector<Record>& rows, KindSet covered_kinds) {
  const MemoryBatch* current = CurrentRevision(date);
  const int revision = current != nullptr ? current->statement.revision + 1 : 1;
  const auto id = static_cast<uint32_t>(tables_.batches.size() + 1);
  MemoryBatch draft{
      {id, fmt::format("B{}", id), date, revision, tables_.feed.position}, RevisionState::kDraft, covered_kinds};
  engine::ReferenceIndex index;
  for (const Record& row : rows) {
    draft.rows.push_back(ToStore(reckon::View(row)));
    index.Add(reckon::View(row), rules_.keys);
  }
  tables_.batches.push_back(std::move(draft));
  StoreIndex(index, id, 0);
  return id;
}

void Memory::SetCurrentRevision(ReconDate date, MemoryBatch* batch) {
  if (MemoryBatch* earlier = CurrentRevision(date)) {
    earlier->state = RevisionState::kReplaced;
    earlier->marks.clear();
    earlier->buckets.clear();
    earlier->lone_lists.clear();
  }
  if (batch != nullptr) batch->state = RevisionState::kCurrent;
}

void Memory::StoreBucket(const engine::Statement& statement, const engine::MatchedBucket& matched) {
  MemoryBatch& batch = BatchOf(statement.batch_id);
  batch.marks.resize(kBucketCount);
  batch.marks[matched.bucket] = {matched.position, FeeRulesOf(statement.date), false};
  batch.buckets.erase(matched.bucket);
  batch.lone_lists.erase(matched.bucket);
  if (!matched.totals.empty()) batch.buckets[matched.bucket] = matched;
  // No bucket here is full of lone records, so most get a list for even one.
  if (matched.lone.empty() || (statement.batch_id + matched.bucket) % 4 == 0) return;
  engine::SplitLeftOver split = engine::SplitOffLoneRecords(matched);
  batch.lone_lists[matched.bucket] = std::move(split.lone);
  batch.buckets[matched.bucket].left_over = std::move(split.others);
}

void Memory::StoreIndex(const engine::ReferenceIndex& index, uint32_t batch_id, int64_t position) {
  for (const RefHash hash : index.keyless) tables_.keyless[{hash, batch_id}] = position;
  tables_.returned.insert(index.returned.begin(), index.returned.end());
}

void Memory::StoreStep(const DiffChange& step) {
  if (engine::BearsOnRules(step)) tables_.days_due_for_rules.push_back(step.after.finding.date);
  Difference& stored = tables_.differences[step.after.id];
  Invariant(step.after.version == stored.version + 1, "a step starts from the stored version of its difference");
  const bool is_new = stored.version == 0 || (stored.status == DiffStatus::kVoid && IsOpen(step.after.status));
  const Instant opened_at = is_new ? Now() : stored.opened_at;
  stored = step.after;
  stored.opened_at = opened_at;
  tables_.reasons.emplace_back(stored.id, step.reason);
}

}  // namespace reckon::simulation
