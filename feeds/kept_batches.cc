#include "feeds/kept_batches.h"

#include <fmt/core.h>

#include <algorithm>

#include "domain/errors.h"
#include "domain/time_versions.h"

namespace reckon::feeds {
namespace {

// Whether two words that meant the same no longer do.
template <class Meaning>
bool SplitsWords(const std::map<std::string, Meaning>& now, const std::map<std::string, Meaning>& before) {
  std::map<Meaning, Meaning> became;
  for (const auto& [word, meant] : before) {
    const auto found = now.find(word);
    if (found != now.end() && became.try_emplace(meant, found->second).first->second != found->second) return true;
  }
  return false;
}

// Each word's kinds for a positive and a negative amount.
std::map<std::string, std::pair<Kind, Kind>> KindsOf(const statements::RowMapping& mapping) {
  std::map<std::string, std::pair<Kind, Kind>> kinds;
  for (const auto& [word, kind] : mapping.kinds) kinds[word] = {kind, kind};
  for (const auto& [word, both] : mapping.kinds_by_sign) kinds[word] = {both.positive, both.negative};
  return kinds;
}

// A list, a sum or a pattern hides some changes of its columns, which another one may show.
bool ReadsPartsOtherwise(const statements::RowMapping& now, const statements::RowMapping& before) {
  const auto parts = [](const statements::FieldSource& s) { return std::tie(s.columns, s.summed, s.pattern); };
  return std::ranges::any_of(before.columns, [&](const auto& entry) {
    const auto& [field, source] = entry;
    if (statements::IsOneWholeColumn(source)) return false;
    return !now.columns.contains(field) || parts(now.columns.at(field)) != parts(source);
  });
}

}  // namespace

KeptBatches::KeptBatches(store::Pool& pool, const store::Channel& channel, const ChannelConfig& config)
    : pool_(pool), channel_(channel), config_(config), batches_(store::BatchesWithKeptRows(*pool.Get(), channel)) {
  for (const auto& [id, batch] : batches_) {
    const FeedConfig* present = PresentSettingsOf({.source = batch.feed});
    if (present != nullptr && present->mapping.filter != Kept(batch.kept_with).mapping.filter)
      feeds_with_new_filter_.insert(batch.feed);
  }
}

const FeedConfig* KeptBatches::PresentSettingsOf(const store::Import& batch) const {
  for (const auto& feed : config_.feeds) {
    if (feed->name == batch.source && !std::holds_alternative<FileFeed>(feed->from)) return feed.get();
  }
  return nullptr;
}

const FeedConfig& KeptBatches::Kept(const std::string& read_with) {
  if (const auto known = kept_settings_.find(read_with); known != kept_settings_.end()) return known->second;
  const std::string settings = store::KeptSettings(*pool_.Get(), read_with).value();
  return kept_settings_[read_with] = KeptRowRules(settings, channel_.rules);
}

// Another zone moves a version that is a time. A deletion keeps only its id, so it moves as far as its row did.
int64_t KeptBatches::MovedVersion(RowReader& reader, const RowUse& use) {
  const size_t id = std::hash<std::string_view>()(reader.PaymentId());
  if (const auto version = reader.Version(); IsTimeVersion(version)) {
    // Zones differ by quarters of an hour. Any other gap is the feed's doing: it numbers a row on to make it current.
    using Quarters = std::chrono::duration<int64_t, std::ratio<900>>;
    const std::chrono::microseconds gap(*version - *use.version);
    const auto shift = std::chrono::round<Quarters>(gap);
    const bool is_of_zones = std::chrono::abs(gap - shift) < std::chrono::milliseconds(1);
    if (is_of_zones && (shift.count() != 0 || version_shifts_.contains(id))) version_shifts_[id] = shift;
  }
  const auto shift = version_shifts_.find(id);
  return *use.version + (shift != version_shifts_.end() ? shift->second.count() : 0);
}

void KeptBatches::Read(const store::Import& batch, const FeedConfig& settings,
                       const engine::IncomingRecords::Visit& visit) {
  const bool filter_is_new =
      feeds_with_new_filter_.contains(batch.source) || settings.mapping.filter != FirstSettingsOf(batch).mapping.filter;
  RowReader records(settings);
  RowReader deletions(settings);
  const auto read = [&](const TableRow& row, const RowUse& use) {
    RowReader& reader = use.deleted ? deletions : records;
    reader.Look(row);
    RecordView record;
    record.payment_id = reader.PaymentId();
    const bool is_ours = use.deleted || reader.IsOurs();
    if (filter_is_new && !use.deleted) {
      const size_t id = std::hash<std::string_view>()(record.payment_id);
      // A row that leaves the filter is deleted, but one that never passed it says nothing.
      if (!is_ours && !passed_.contains(id)) return;
      passed_.insert(id);
    }
    const bool deleted = use.deleted || !is_ours || reader.IsSoftDeleted();
    if (!deleted) record = reader.Record();
    record.version = IsTimeVersion(use.version) ? MovedVersion(reader, use) : use.version;
    record.line = use.item;
    visit(record, deleted);
  };
  try {
    const std::string rows = store::KeptRowsOfBatch(*pool_.Get(), batch.id);
    ForEachKeptRow(rows, read);
  } catch (const InputRefused& refusal) {
    throw InputRefused(fmt::format("import {} ({}, {}) cannot be read again: {}", batch.id, batch.file.name,
                                   batch.file.location, refusal.what()));
  }
}

bool KeptBatches::ReadAsLastTime(const store::Import& batch, const engine::IncomingRecords::Visit& visit) {
  // Whether a row has left a new filter shows only in the batches before it, which an undo does not read.
  if (!HasRowsOf(batch) || LastSettingsOf(batch).mapping.filter != FirstSettingsOf(batch).mapping.filter) return false;
  Read(batch, LastSettingsOf(batch), visit);
  return true;
}

std::optional<std::string> NewColumnOf(const FeedConfig& now, const FeedConfig& before) {
  if (now.read_with == before.read_with) return std::nullopt;
  const std::vector<std::string> names = ColumnsLookedFor(before);
  const statements::Header known(std::vector<std::string_view>(names.begin(), names.end()));
  for (const std::string& name : ColumnsLookedFor(now)) {
    if (!known.Has(name)) return name;
  }
  return std::nullopt;
}

bool SeesMoreThan(const FeedConfig& now, const FeedConfig& before) {
  for (const auto& [column, values] : before.mapping.filter) {
    const auto test = now.mapping.filter.find(column);
    if (test == now.mapping.filter.end()) return true;
    for (const std::string& value : test->second) {
      if (std::ranges::count(values, value) == 0) return true;
    }
  }
  return (!before.deleted_column.empty() && now.deleted_column != before.deleted_column) ||
         SplitsWords(now.mapping.statuses, before.mapping.statuses) ||
         SplitsWords(KindsOf(now.mapping), KindsOf(before.mapping)) || ReadsPartsOtherwise(now.mapping, before.mapping);
}

}  // namespace reckon::feeds
