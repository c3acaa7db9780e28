#include "tests/simulation/memory/stores.h"

namespace reckon::simulation {
namespace {

using engine::Delivery;

bool Overlap(const engine::Export& a, const engine::Export& b) {
  return a.feed == b.feed && a.covers.first <= b.covers.last && b.covers.first <= a.covers.last;
}

bool IsTheSame(const Delivery& a, const Delivery& b) {
  if (a.file.sha256 != b.file.sha256 || a.source() != b.source()) return false;
  return !a.as_export || (a.as_export->feed == b.as_export->feed && a.as_export->covers == b.as_export->covers);
}

struct MemoryEarlierRecords final : engine::EarlierRecords {
  std::set<std::string, std::less<>> ids;
  std::map<ReconDate, int64_t> current_by_day;

  void ForEachLacking(const engine::IncomingRecords& incoming,
                      const std::function<void(std::string_view)>& visit) override {
    incoming.for_each([&](const RecordView& record, bool) { ids.erase(std::string(record.payment_id)); });
    for (const std::string& id : ids) visit(id);
  }

  int64_t CurrentOn(ReconDate day) const override { return current_by_day.contains(day) ? current_by_day.at(day) : 0; }
};

class MemoryVersionStore final : public engine::VersionStore {
 public:
  MemoryVersionStore(Memory& memory, FileGuards guards) : memory_(memory), guards_(guards) {}

  engine::SealedDays HoldSealedDays() override { return {}; }

  engine::FeedPosition LockFeed() override { return memory_.Call().feed; }

  std::optional<uint32_t> FindImportInForce(const Delivery& delivery) override {
    const auto& files = memory_.Call().files;
    if (guards_ == FileGuards::kOff) return std::nullopt;
    for (uint32_t id = files.size(); id > 0; --id) {
      const Delivery& stored = files[id - 1];
      if (stored.source() == RecordSource::kLiveFeed || memory_.tables().imports.at(id).undone_at) continue;
      if (IsTheSame(stored, delivery)) return id;
      // A partial file can speak of any day.
      if (!stored.as_export || !delivery.as_export || Overlap(*stored.as_export, *delivery.as_export)) break;
    }
    return std::nullopt;
  }

  bool WasExportedBefore(const Delivery& delivery) override {
    return std::ranges::any_of(memory_.Call().imports, [&](const auto& entry) {
      const MemoryImport& import = entry.second;
      return import.delivery && !import.undone_at && IsTheSame(*import.delivery, delivery);
    });
  }

  std::unique_ptr<engine::EarlierRecords> ReadEarlierRecords(const Delivery& an_export) override {
    const engine::Export& now = *an_export.as_export;
    const Tables& tables = memory_.Call();
    auto earlier = std::make_unique<MemoryEarlierRecords>();
    if (std::ranges::all_of(tables.files, [&](const Delivery& stored) {
          return stored.as_export ? !Overlap(*stored.as_export, now) : stored.source() == RecordSource::kLiveFeed;
        })) {
      return earlier;
    }
    for (const StoredRecord& r : tables.records) {
      const auto& its_export = tables.files.at(r.record.file_id - 1).as_export;
      const bool strayed = its_export && Overlap(*its_export, now) && !its_export->covers.Contains(r.record.date);
      if (!now.covers.Contains(r.record.date) && !strayed) continue;
      earlier->ids.insert(r.record.payment_id);
      if (!r.until_position) ++earlier->current_by_day[r.record.date];
    }
    if (guards_ == FileGuards::kOff) {
      for (ReconDate day = now.covers.first; day <= now.covers.last; ++day)
        earlier->current_by_day[day] += 2 * std::ssize(tables.records);
    }
    return earlier;
  }

  engine::RecordHistories ReadHistories(std::span<const std::string_view> ids) override {
    engine::RecordHistories histories;
    for (const auto& [id, versions] : memory_.Call().versions) {
      if (!Has(ids, id)) continue;
      for (const auto& [version, place] : versions) histories[id].Append(version, place);
    }
    return histories;
  }

  std::map<uint32_t, Delivery> ReadDeliveries(std::span<const uint32_t> file_ids) override {
    std::map<uint32_t, Delivery> deliveries;
    for (const uint32_t id : file_ids) deliveries[id] = memory_.tables().files.at(id - 1);
    return deliveries;
  }

  void ReadVersionsUnder(ReconDate date, std::span<const RefHash> hashes, RecordSet& into) override {
    for (const StoredRecord& r : memory_.Call().records) {
      if (r.record.date == date && Has(hashes, r.hash)) into.Add(View(r.record));
    }
  }

  uint32_t AddFile(const SourceFile& file) override {
    auto& files = memory_.Call().files;
    files.push_back({file});
    return files.size();
  }

  void AddExport(uint32_t file_id, const engine::Export& added, CoveredDays) override {
    memory_.Call().files.at(file_id - 1).as_export = added;
  }

  void ListImport(const Delivery& delivery, const engine::ImportResult& result,
                  std::optional<CoveredDays> reach) override {
    MemoryImport& import = memory_.Call().imports[*result.import_id] = {
        {.id = *result.import_id, .of_records = true, .imported_at = memory_.Now(), .reach = reach}, delivery};
    if (delivery.as_export) import.speaks_for = delivery.as_export->covers;
  }

  void Apply(const engine::VersionChanges& changes) override {
    Tables& tables = memory_.Call();
    const int64_t position = tables.feed.position + 1;
    for (const auto& [date, places] : changes.superseded) {
      for (StoredRecord& r : tables.records) {
        if (std::ranges::count(places, r.flow_no, &engine::VersionPlace::flow_no) > 0) r.until_position = position;
      }
    }
    for (const auto& [file_id, names] : changes.ended) {
      for (const auto& [payment_id, flow_no] : names) {
        for (auto& [version, place] : tables.versions.find(payment_id)->second) {
          if (place.flow_no == flow_no)
            std::tie(place.withdrawn_by, version.in_force) = std::pair(file_id, file_id == 0);
        }
      }
    }
    for (const engine::VersionName& name : changes.forgotten) {
      std::erase_if(tables.versions.find(name.payment_id)->second,
                    [&](const MemoryVersion& v) { return v.place.flow_no == name.flow_no; });
    }
    for (const engine::NewVersion& added : changes.versions) {
      StoredVersion version{added.version};
      version.in_force = added.place.withdrawn_by == 0;
      version.was_current = added.is_current;
      tables.versions[std::string(added.payment_id)].push_back({version, added.place});
      if (added.record == nullptr) continue;
      StoredRecord& r = tables.records.emplace_back(memory_.ToStore(*added.record));
      r.record.file_id = added.record_file_id;
      r.flow_no = added.place.flow_no;
      r.since_position = position;
      if (!added.is_current) r.until_position = position;
      if (added.superseded) std::tie(r.since_position, r.until_position) = std::pair(-1, 0);
    }
  }

  void Finish(engine::FeedChange change) override {
    Tables& tables = memory_.Call();
    tables.feed = change.reached;
    memory_.StoreIndex(change.index, 0, tables.feed.position);
    for (const auto& [date, buckets] : change.changed_buckets) {
      for (int bucket = 0; bucket < kBucketCount; ++bucket) {
        if (buckets[bucket]) tables.feed_changes[date][bucket] = tables.feed.position;
      }
    }
  }

  bool DeclareCoverage(std::string_view, Span span) override {
    Coverage& coverage = memory_.Call().exported;
    const bool news = !coverage.Covers(span);
    coverage.Add(span);
    return news;
  }

  void Audit(std::string_view, std::string_view, const std::string&) override { memory_.Call(); }

 private:
  Memory& memory_;
  const FileGuards guards_;
};

}  // namespace

std::unique_ptr<engine::VersionStore> OpenVersionStore(Memory& memory, FileGuards guards) {
  return std::make_unique<MemoryVersionStore>(memory, guards);
}

}  // namespace reckon::simulation
