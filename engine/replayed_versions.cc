#include "engine/replayed_versions.h"

#include <fmt/core.h>

#include <algorithm>

#include "domain/errors.h"
#include "domain/lists.h"
#include "engine/version_planner.h"

namespace reckon::engine {

ReplayedVersions::ReplayedVersions(VersionTable& store, std::span<const std::string_view> sorted_ids)
    : store_(store), ids_(sorted_ids), rows_(sorted_ids.size()) {
  index_of_.reserve(ids_.size());
  for (size_t i = 0; i < ids_.size(); ++i) index_of_.emplace(ids_[i], i);
  // A version whose file is not known has the import zero.
  deliveries_[0];
}

void ReplayedVersions::LoadDeliveries(std::vector<uint32_t> import_ids) {
  std::erase_if(import_ids, [this](uint32_t id) { return deliveries_.contains(id); });
  if (!import_ids.empty()) deliveries_.merge(store_.ReadDeliveries(Distinct(std::move(import_ids))));
}

const Delivery& ReplayedVersions::DeliveryOf(uint32_t import_id) {
  if (!deliveries_.contains(import_id)) LoadDeliveries({import_id});
  return deliveries_.at(import_id);
}

void ReplayedVersions::Append(size_t record, Row row) {
  if (const auto& holder = DeliveryOf(row.place.file_id).as_export)
    held_[{holder->feed, holder->covers.DayThatHolds(row.version.date)}].push_back(record);
  row.version.in_force = row.place.withdrawn_by == 0;
  rows_[record].push_back(row);
}

void ReplayedVersions::Deliver(uint32_t import_id, const Delivery& delivery, const MatchRules& rules,
                               const SealedDays& sealed, std::span<const ReplayedWord> words, ReplayCounts& counts) {
  const auto lacking = delivery.as_export ? LackingFrom(*delivery.as_export, words) : std::vector<size_t>();
  if (words.empty() && lacking.empty()) return;
  arriving_ = import_id;
  deliveries_.try_emplace(import_id, delivery);
  const Conflicts conflicts = Plan(delivery, rules, sealed, words, lacking);
  if (conflicts.payment_ids.empty()) return;

  // It was accepted once, so it overrules the files before it, as if it had been told to replace them.
  std::vector<ReplayedWord> again;
  std::ranges::copy_if(words, std::back_inserter(again), [&](const ReplayedWord& word) {
    return std::ranges::binary_search(conflicts.payment_ids, word.record.payment_id);
  });
  Delivery replacing = delivery;
  replacing.replace = true;
  const Conflicts left = Plan(replacing, rules, sealed, again, {});
  if (!left.payment_ids.empty() && delivery.source() != RecordSource::kLiveFeed)
    throw InputRefused(fmt::format("import {} ({}) would be refused: {}", import_id, delivery.file.name, left.first));
  counts.contradictory += std::ssize(left.payment_ids);
}

ReplayedVersions::Conflicts ReplayedVersions::Plan(Delivery delivery, const MatchRules& rules, const SealedDays& sealed,
                                                   std::span<const ReplayedWord> words,
                                                   std::span<const size_t> lacking) {
  Conflicts conflicts;
  delivery.on_conflict = [&](const RecordView& record, const std::string& cause) {
    if (conflicts.payment_ids.empty()) conflicts.first = fmt::format("line {}: {}", record.line, cause);
    conflicts.payment_ids.push_back(ids_[IndexOf(record.payment_id)]);
  };
  ImportResult unused;
  VersionPlanner planner(*this, rules.keys, delivery, sealed, {.last_flow_no = last_flow_no_}, unused);
  for (const ReplayedWord& word : words) planner.Add(word.record, word.deleted);
  for (const size_t record : lacking) planner.AddLacking(ids_[record]);
  planner.Finish();
  return conflicts;
}

std::vector<size_t> ReplayedVersions::LackingFrom(const Export& now, std::span<const ReplayedWord> words) const {
  std::vector<size_t> held;
  const auto end = held_.upper_bound({now.feed, now.covers.last});
  for (auto day = held_.lower_bound({now.feed, now.covers.first}); day != end; ++day)
    held.insert(held.end(), day->second.begin(), day->second.end());
  held = Distinct(std::move(held));
  std::erase_if(held, [&](size_t record) {
    return std::ranges::binary_search(words, ids_[record], {}, [](const auto& word) { return word.record.payment_id; });
  });
  return held;
}

RecordHistories ReplayedVersions::ReadHistories(std::span<const std::string_view> sorted_ids) {
  RecordHistories histories;
  for (const std::string_view id : sorted_ids) {
    for (const Row& row : rows_[IndexOf(id)]) histories[std::string(id)].Append(row.version, row.place);
  }
  return histories;
}

std::map<uint32_t, Delivery> ReplayedVersions::ReadDeliveries(std::span<const uint32_t> file_ids) {
  std::map<uint32_t, Delivery> found;
  for (const uint32_t id : file_ids) found[id] = DeliveryOf(id);
  return found;
}

void ReplayedVersions::ReadVersionsUnder(ReconDate date, std::span<const RefHash> hashes, RecordSet& into) {
  for (const auto& rows : rows_) {
    for (const Row& row : rows) {
      if (row.record && row.version.date == date && std::ranges::binary_search(hashes, row.place.hash))
        into.Add(*row.record);
    }
  }
}

void ReplayedVersions::Apply(const VersionChanges& changes) {
  for (const auto& [file_id, names] : changes.ended) {
    for (const VersionName& name : names) {
      Row& row = *std::ranges::find(rows_[IndexOf(name.payment_id)], name.flow_no,
                                    [](const Row& r) { return r.place.flow_no; });
      row.place.withdrawn_by = file_id;
      row.version.in_force = false;
    }
  }
  for (const NewVersion& added : changes.versions) {
    Row row{{added.version}, added.place};
    row.version.was_current = added.is_current;
    if (added.record != nullptr) {
      texts_.Add(*added.record);
      row.record = texts_.records().back();
      row.record->file_id = added.record_file_id;
    }
    Append(IndexOf(added.payment_id), row);
  }
}

}  // namespace reckon::engine
