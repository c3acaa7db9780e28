#include "engine/version_planner.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <utility>

#include "domain/invariant.h"
#include "domain/lists.h"
#include "engine/export_ids.h"

namespace reckon::engine {
namespace {

constexpr size_t kRecordsPerLookup = 20'000;

}  // namespace

VersionPlanner::VersionPlanner(VersionTable& store, const KeyRules& keys, const Delivery& delivery,
                               const SealedDays& sealed, FeedPosition present, ImportResult& result)
    : store_(store),
      keys_(keys),
      delivery_(delivery),
      arrival_{delivery.source(), delivery.as_export.value_or(Export()).covers, delivery.replace},
      sealed_(sealed),
      result_(result),
      feed_change_{{present.position + 1, present.last_flow_no}} {}

void VersionPlanner::Add(const RecordView& record, bool deleted) {
  if (pending_.size() + changes_.notes.size() >= kRecordsPerLookup &&
      (pending_.size() == 0 || pending_.records().back().payment_id != record.payment_id)) {
    Flush();
  }
  if (!deleted && sealed_.Contains(record.date)) return LeaveOutAsSealed(record, deleted);
  pending_.Add(record);
  versions_.push_back(VersionOf(record, deleted));
}

void VersionPlanner::AddLacking(std::string_view payment_id) {
  if (!adding_lacking_ || pending_.size() >= kRecordsPerLookup) Flush();
  adding_lacking_ = true;
  RecordView record;
  record.payment_id = payment_id;
  pending_.Add(record);
}

void VersionPlanner::Flush() {
  const RecordHistories histories = ReadHistories();
  const RecordHistory none;
  const auto records = pending_.records();
  for (size_t first = 0, end = 0; first < records.size(); first = end) {
    const std::string_view id = records[first].payment_id;
    while (end < records.size() && records[end].payment_id == id) ++end;
    const auto known = histories.find(id);
    const RecordHistory& history = known != histories.end() ? known->second : none;
    if (adding_lacking_) {
      DecideOn(id, history, {}, {});
    } else {
      DecideOn(id, history, records.subspan(first, end - first), std::span(versions_).subspan(first, end - first));
    }
  }
  RecordSet recalled;
  RecallStored(recalled);

  if (!changes_.notes.empty()) FileId();
  changes_.file_id = file_id_.value_or(0);
  store_.Apply(changes_);
  result_.notes += std::ssize(changes_.notes);

  changes_.versions.clear();
  changes_.superseded.clear();
  changes_.ended.clear();
  changes_.noted_records.Clear();
  changes_.notes.clear();
  recalled_.clear();
  pending_.Clear();
  versions_.clear();
}

void VersionPlanner::Finish() {
  Flush();
  if (!file_id_) return;
  result_.position = feed_change_.reached.position;
  result_.import_id = file_id_;
  store_.Finish(std::move(feed_change_));
}

uint32_t VersionPlanner::FileId() {
  if (!file_id_) file_id_ = store_.AddFile(delivery_.file);
  return *file_id_;
}

RecordHistories VersionPlanner::ReadHistories() {
  std::vector<std::string_view> ids;
  for (const RecordView& record : pending_.records()) {
    if (ids.empty() || ids.back() != record.payment_id) ids.push_back(record.payment_id);
  }
  RecordHistories histories = store_.ReadHistories(ids);
  CompareWith(delivery_, histories, [this](auto file_ids) { return store_.ReadDeliveries(file_ids); });
  return histories;
}

void VersionPlanner::DecideOn(std::string_view payment_id, const RecordHistory& history,
                              std::span<const RecordView> records, std::span<const RecordVersion> versions) {
  const StoredVersion* existing = history.Existing();
  const bool on_sealed_day = existing != nullptr && sealed_.Contains(existing->date);
  // Money that a sealed day has counted cannot leave it. An unpaid attempt stays there too, but may still be paid.
  if (on_sealed_day && (existing->settled || records.empty())) {
    for (size_t i = 0; i < records.size(); ++i) LeaveOutAsSealed(records[i], versions[i].deleted);
    return;
  }
  VersionPlan plan = PlanVersions(history.versions, history.current, versions, arrival_);
  if (!plan.conflicts.empty()) plan = other_readings_.Overrule(history, versions, arrival_).value_or(plan);
  for (const auto& [index, cause] : plan.conflicts) {
    const bool may_replace = !history.versions.empty() && !delivery_.actor.empty() && !delivery_.replace;
    delivery_.on_conflict(records[index],
                          fmt::format("payment_id {} {}{}", PlainId(payment_id), cause,
                                      may_replace ? " (if an earlier file was the wrong one, give --replace)" : ""));
  }
  for (const size_t index : plan.stale) Note(ImportNoteKind::kStale, records[index]);
  // In the order in which they came, since that decides among them if the current one is ever taken back.
  const auto kept = std::span(plan.keep).first(plan.keep.size() - (plan.current ? 1 : 0));
  for (size_t index = 0; index < records.size(); ++index) {
    if (std::ranges::binary_search(plan.restated, index)) {
      changes_.versions.push_back({payment_id, versions[index], NewPlaceFor(records[index], FileId())});
    } else if (std::ranges::binary_search(kept, index)) {
      ++result_.outdated;
      Keep(records[index], FileId(), versions[index], FileId(), /*is_current=*/false);
    }
  }
  if (plan.current) MakeCurrent(history, records[*plan.current], versions[*plan.current]);
  if (!history.versions.empty()) DecideOnStored(payment_id, history, plan, /*lacking=*/records.empty());
}

void VersionPlanner::MakeCurrent(const RecordHistory& history, const RecordView& record, const RecordVersion& version) {
  ++(history.current ? result_.updated : result_.added);
  Keep(record, FileId(), version, FileId(), /*is_current=*/true);
  const StoredVersion* existing = history.Existing();
  if (existing == nullptr || arrival_.source == RecordSource::kLiveFeed) return;
  const auto was_current = [&](const StoredVersion& s) { return s.was_current && s.SaysTheSameAs(version); };
  if (record.kind != existing->kind) {
    Note(ImportNoteKind::kKindChanged, record);
  } else if (std::ranges::any_of(history.versions, was_current)) {
    Note(ImportNoteKind::kRestored, record);
  }
}

void VersionPlanner::DecideOnStored(std::string_view payment_id, const RecordHistory& history, const VersionPlan& plan,
                                    bool lacking) {
  const auto recall = [&](size_t index, std::optional<ImportNoteKind> note, bool becomes_current) {
    recalls_[history.versions[index].date].push_back({payment_id, &history, index, note, becomes_current});
  };
  for (const size_t index : plan.ended) changes_.ended[FileId()].push_back({payment_id, history.places[index].flow_no});
  const StoredVersion* existing = history.Existing();
  if (existing == nullptr) return;

  const bool falls_back = plan.fall_back_to && !sealed_.Contains(history.versions[*plan.fall_back_to].date);
  const bool withdrawn = plan.withdrawn || (plan.fall_back_to && !falls_back);
  // A feed reports its own deletions, but nothing ever takes a partial file's record away.
  const bool only_partial = existing->source == RecordSource::kPartialFile && arrival_.covers.Contains(existing->date);
  const bool kept = lacking && !withdrawn && (only_partial || !plan.ended.empty());
  if (kept) ++result_.kept;
  if (withdrawn) {
    ++result_.withdrawn;
    ++withdrawn_by_day_[existing->date];
    if (!sealed_.Contains(existing->date)) recall(*history.current, ImportNoteKind::kWithdrawn, false);
    changes_.versions.push_back(
        {.payment_id = payment_id,
         .version = {.deleted = true, .date = existing->date},
         .place = {.flow_no = ++feed_change_.reached.last_flow_no, .file_id = FileId(), .withdrawn_by = FileId()},
         .is_current = true});
  } else if (falls_back || kept) {
    recall(plan.fall_back_to.value_or(*history.current), kept ? std::optional(ImportNoteKind::kKept) : std::nullopt,
           falls_back);
  }
  if ((!plan.current && !withdrawn && !falls_back) || sealed_.Contains(existing->date)) return;
  const VersionPlace& place = history.places[*history.current];
  changes_.superseded[existing->date].push_back(place);
  feed_change_.NoteSuperseded(existing->date, place);
}

void VersionPlanner::LeaveOutAsSealed(const RecordView& record, bool deleted) {
  ++result_.sealed;
  // A live feed may read the same row again every few seconds.
  if (!deleted && arrival_.source != RecordSource::kLiveFeed) Note(ImportNoteKind::kSealed, record);
}

void VersionPlanner::Note(ImportNoteKind note, const RecordView& record) {
  changes_.noted_records.Add(record);
  changes_.notes.push_back(note);
}

VersionPlace VersionPlanner::NewPlaceFor(const RecordView& record, uint32_t file_id) {
  const MatchKey key = KeyOf(record, keys_);
  return {++feed_change_.reached.last_flow_no, HashReference(key.reference), key.keyless, file_id};
}

void VersionPlanner::Keep(const RecordView& record, uint32_t record_file_id, const RecordVersion& version,
                          uint32_t stated_by, bool is_current) {
  const VersionPlace place = NewPlaceFor(record, stated_by);
  changes_.versions.push_back({.payment_id = record.payment_id,
                               .version = version,
                               .place = place,
                               .is_current = is_current,
                               .record = version.deleted ? nullptr : &record,
                               .record_file_id = record_file_id});
  if (is_current && !version.deleted) feed_change_.NoteCurrent(record, place, keys_);
}

void VersionPlanner::RecallStored(RecordSet& into) {
  const auto by_day = std::exchange(recalls_, {});
  for (const auto& [date, recalls] : by_day) {
    const auto hashes = Pluck(recalls, [](const Recall& r) { return r.history->places[r.index].hash; });
    store_.ReadVersionsUnder(date, Distinct(hashes), into);
  }
  absl::flat_hash_map<std::pair<std::string_view, uint64_t>, const RecordView*> by_content;
  for (const RecordView& record : into.records())
    by_content[std::pair(PlainId(record.payment_id), ContentHash(record))] = &record;

  for (const auto& [date, recalls] : by_day) {
    for (const Recall& recall : recalls) {
      const StoredVersion& version = recall.history->versions[recall.index];
      const auto found = by_content.find(std::pair(PlainId(recall.payment_id), version.content));
      Invariant(found != by_content.end(), "every stored version has its record");
      RecordView& record = recalled_.emplace_back(*found->second);
      record.payment_id = recall.payment_id;
      if (recall.note) Note(*recall.note, record);
      if (!recall.becomes_current) continue;
      Keep(record, record.file_id, version, recall.history->places[recall.index].file_id, /*is_current=*/true);
      changes_.versions.back().place.restored_by = FileId();
    }
  }
}

}  // namespace reckon::engine
