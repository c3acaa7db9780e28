#include "engine/record_replay.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <tuple>

#include "domain/invariant.h"
#include "domain/lists.h"
#include "engine/export_ids.h"
#include "engine/replayed_versions.h"

namespace reckon::engine {
namespace {

using Row = ReplayedVersions::Row;

// Whether the two say the same, apart from what may have ended them.
bool IsStoredAs(const Row& row, const StoredVersion& v, const VersionPlace& place) {
  const auto fields = [](const StoredVersion& s, const VersionPlace& p) {
    return std::tie(s.content, s.version, s.deleted, s.date, s.was_current, p.hash, p.keyless, p.file_id,
                    p.restored_by);
  };
  return fields(row.version, row.place) == fields(v, place);
}

class RecordReplay {
 public:
  RecordReplay(VersionTable& store, const MatchRules& rules, const Replay& replay,
               std::span<const std::string_view> ids, ReplayOutput& output)
      : store_(store), rules_(rules), replay_(replay), ids_(ids), output_(output), replayed_(store, ids) {}

  void Run(std::span<const ReplayedWord> words) && {
    ReadStored();
    for (const auto& [record, history] : stored_) SplitHistory(record, *history);
    for (const ReplayedWord& word : words) {
      if (!is_sealed_[replayed_.IndexOf(word.record.payment_id)]) words_[{word.import_id, true}].push_back(word);
    }
    // An export speaks of a record by lacking it, too.
    for (const auto& [id, delivery] : replay_.read_again) {
      if (delivery.as_export) words_[{id, true}];
    }
    for (const auto& [turn, its_words] : words_) {
      const uint32_t id = turn.is_known ? turn.import_id : 0;
      const auto read_again = replay_.read_again.find(id);
      replayed_.Deliver(id, read_again != replay_.read_again.end() ? read_again->second : replayed_.DeliveryOf(id),
                        rules_, replay_.sealed, its_words, output_.counts);
    }
    const RecordHistory none;
    for (size_t record = 0; record < ids_.size(); ++record) {
      const auto stored = stored_.find(record);
      if (!is_sealed_[record]) Rewrite(record, stored != stored_.end() ? *stored->second : none);
    }
    if (output_.write) store_.Apply(changes_);
  }

 private:
  // A version whose import is not known keeps its place after that of the version before it.
  struct Turn {
    uint32_t import_id = 0;
    bool is_known = true;
    bool operator<(const Turn& other) const {
      return std::pair(import_id, !is_known) < std::pair(other.import_id, !other.is_known);
    }
  };

  void ReadStored() {
    histories_ = store_.ReadHistories(ids_);
    is_sealed_.resize(ids_.size());
    std::vector<uint32_t> import_ids;
    std::map<ReconDate, std::vector<RefHash>> places;
    for (const auto& [id, history] : histories_) {
      const size_t record = replayed_.IndexOf(id);
      is_sealed_[record] = LiesOnSealedDay(history);
      if (is_sealed_[record]) continue;
      stored_[record] = &history;
      const size_t kept = CountKept(history);
      for (size_t i = 0; i < history.versions.size(); ++i) {
        if (i >= kept && !IsItsOwnWord(history.places[i])) continue;
        import_ids.push_back(history.places[i].file_id);
        if (!history.versions[i].deleted) places[history.versions[i].date].push_back(history.places[i].hash);
      }
    }
    replayed_.LoadDeliveries(std::move(import_ids));
    for (auto& [date, hashes] : places) store_.ReadVersionsUnder(date, Distinct(std::move(hashes)), stored_records_);
    for (const RecordView& record : stored_records_.records())
      by_content_[std::pair(record.payment_id, ContentHash(record))].push_back(&record);
  }

  bool LiesOnSealedDay(const RecordHistory& history) {
    const auto sealed =
        std::ranges::find_if(history.versions, [&](auto& v) { return replay_.sealed.Contains(v.date); });
    if (sealed == history.versions.end()) return false;
    if (replay_.undone_import != 0) replay_.sealed.RequireOpen(sealed->date);
    ++output_.counts.sealed;
    return true;
  }

  // How many of its first versions came before the undone import.
  size_t CountKept(const RecordHistory& history) const {
    const auto is_later = [&](const VersionPlace& p) {
      return std::max(p.file_id, p.restored_by) >= replay_.undone_import;
    };
    return std::ranges::find_if(history.places, is_later) - history.places.begin();
  }

  // Whether only this stored version tells what its import said.
  bool IsItsOwnWord(const VersionPlace& place) const {
    const bool undone = place.file_id != 0 && place.file_id == replay_.undone_import;
    return !undone && place.restored_by == 0 && !replay_.read_again.contains(place.file_id);
  }

  void SplitHistory(size_t record, const RecordHistory& history) {
    const size_t kept = CountKept(history);
    uint32_t latest_import = 0;
    for (size_t i = 0; i < history.versions.size(); ++i) {
      const StoredVersion& version = history.versions[i];
      VersionPlace place = history.places[i];
      latest_import = std::max({latest_import, place.file_id, place.restored_by});
      if (i < kept) {
        if (place.withdrawn_by >= replay_.undone_import) place.withdrawn_by = 0;
        replayed_.Append(record, {version, place, RecordOf(record, version, place)});
      } else if (IsItsOwnWord(place)) {
        ReplayedWord word{RecordOf(record, version, place).value_or(RecordView()), place.file_id, version.deleted};
        word.record.payment_id = ids_[record];
        word.record.version = version.version;
        if (!word.deleted) word.record.date = DayOfRecord(word.record, rules_);
        words_[place.file_id != 0 ? Turn{place.file_id} : Turn{latest_import, false}].push_back(word);
      }
    }
  }

  std::optional<RecordView> RecordOf(size_t record, const StoredVersion& version, const VersionPlace& place) const {
    if (version.deleted) return std::nullopt;
    const auto found = by_content_.find(std::pair(PlainId(ids_[record]), version.content));
    Invariant(found != by_content_.end(), "every stored version has its record");
    const auto own = std::ranges::find(found->second, place.file_id, &RecordView::file_id);
    RecordView copy = own != found->second.end() ? **own : *found->second.front();
    // A version that repeated another import's has no line of its own.
    if (own == found->second.end()) std::tie(copy.file_id, copy.line) = std::pair(place.file_id, 0);
    copy.date = version.date;
    copy.payment_id = ids_[record];
    return copy;
  }

  // Keeps the stored versions as far as they agree with the replayed ones, and replaces the rest.
  void Rewrite(size_t record, const RecordHistory& stored) {
    const std::string_view id = ids_[record];
    const auto rows = replayed_.RowsOf(record);
    size_t same = 0;
    while (same < std::min(rows.size(), stored.versions.size()) &&
           IsStoredAs(rows[same], stored.versions[same], stored.places[same])) {
      ++same;
    }
    std::optional<size_t> current;
    for (size_t i = 0; i < rows.size(); ++i) {
      if (rows[i].version.was_current) current = i;
    }
    if (current != stored.current || current >= same) {
      // A record that has stopped being current cannot become so again, so its version is stored anew.
      same = std::min(same, current.value_or(same));
      ReplaceCurrent(stored, current ? &rows[*current] : nullptr);
    }
    bool differs = same < std::max(rows.size(), stored.versions.size());
    for (size_t i = 0; i < stored.places.size(); ++i) {
      const VersionName name{id, stored.places[i].flow_no};
      if (i >= same) {
        changes_.forgotten.push_back(name);
      } else if (rows[i].place.withdrawn_by != stored.places[i].withdrawn_by) {
        changes_.ended[rows[i].place.withdrawn_by].push_back(name);
        differs = true;
      }
    }
    for (size_t i = same; i < rows.size(); ++i) Store(id, rows[i], i == current);
    if (differs) ++output_.counts.rewritten;
  }

  void ReplaceCurrent(const RecordHistory& stored, const Row* now) {
    const StoredVersion* before = stored.Existing();
    const bool exists = now != nullptr && !now->version.deleted;
    ReplayCounts& counts = output_.counts;
    if (before == nullptr) {
      if (exists) ++counts.added;
      return;
    }
    const VersionPlace& place = stored.places[*stored.current];
    changes_.superseded[before->date].push_back(place);
    output_.change.NoteSuperseded(before->date, place);
    if (!exists) {
      ++counts.withdrawn;
    } else if (!now->version.SaysTheSameAs(*before) || now->version.date != before->date ||
               now->place.hash != place.hash) {
      ++counts.changed;
    }
  }

  void Store(std::string_view id, const Row& row, bool is_current) {
    NewVersion added{.payment_id = id,
                     .version = static_cast<const RecordVersion&>(row.version),
                     .place = row.place,
                     .is_current = row.version.was_current,
                     .record = row.record ? &*row.record : nullptr,
                     .record_file_id = row.record ? row.record->file_id : 0,
                     .superseded = row.version.was_current && !is_current};
    added.place.flow_no = ++output_.change.reached.last_flow_no;
    // Even one that is current no more: the guards on repairs look only at days that are noted.
    if (row.version.was_current && row.record) output_.change.NoteCurrent(*row.record, row.place, rules_.keys);
    changes_.versions.push_back(added);
  }

  VersionTable& store_;
  const MatchRules& rules_;
  const Replay& replay_;
  const std::span<const std::string_view> ids_;
  ReplayOutput& output_;

  RecordHistories histories_;
  // These two know a record by its place in `ids_`.
  std::map<size_t, const RecordHistory*> stored_;
  std::vector<bool> is_sealed_;
  RecordSet stored_records_;
  absl::flat_hash_map<std::pair<std::string_view, uint64_t>, std::vector<const RecordView*>> by_content_;

  std::map<Turn, std::vector<ReplayedWord>> words_;
  ReplayedVersions replayed_;
  VersionChanges changes_;
};

}  // namespace

void ReplayRecords(VersionTable& store, const MatchRules& rules, const Replay& replay,
                   std::span<const std::string_view> sorted_ids, std::span<const ReplayedWord> words,
                   ReplayOutput& output) {
  RecordReplay(store, rules, replay, sorted_ids, output).Run(words);
}

}  // namespace reckon::engine
