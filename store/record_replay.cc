#include "store/record_replay.h"

#include <algorithm>
#include <string>

#include "adapters/mysql/connection.h"
#include "domain/lists.h"
#include "store/feed_position.h"
#include "store/past_import.h"
#include "store/records/histories.h"
#include "store/records/partitions.h"
#include "store/records/staged_rows.h"
#include "store/records/version_store.h"
#include "store/sealed_days.h"

namespace reckon::store {
namespace {

// Any other tag is twice an import's id, plus one for a deletion.
constexpr uint64_t kSelectedTag = 0;
constexpr size_t kRecordsPerLookup = 20'000;
// The larger a transaction, the more of its records lie side by side in their table.
constexpr size_t kRecordsPerTransaction = 200'000;

ReplayedRecords ResultOf(const engine::ReplayOutput& output) {
  ReplayedRecords result{output.counts};
  for (const auto& [day, buckets] : output.change.changed_buckets) result.days.insert(day);
  return result;
}

engine::FeedChange BeginChange(engine::VersionStore& store) {
  store.HoldSealedDays();
  const engine::FeedPosition present = store.LockFeed();
  return {{present.position + 1, present.last_flow_no}};
}

}  // namespace

struct RecordReplay::Part {
  RecordSet texts;
  std::vector<std::string_view> ids;
  std::vector<engine::ReplayedWord> words;
};

RecordReplay::RecordReplay(Channel channel, std::optional<uint32_t> undone_import, const std::filesystem::path& scratch,
                           std::function<void()> keep_going)
    : channel_(std::move(channel)),
      scratch_(scratch),
      keep_going_(std::move(keep_going)),
      replay_{undone_import.value_or(0)},
      by_id_(scratch) {}

std::vector<Import> RecordReplay::SelectRecords(Connection& db) {
  replay_.sealed = ReadSealedDays(db);
  const auto undone = replay_.undone_import != 0 ? std::optional(replay_.undone_import) : std::nullopt;
  RecordView selection;
  ForEachRecordTouchedBy(db, channel_, undone, [&](std::string_view payment_id, engine::DateRange days) {
    selection.payment_id = payment_id;
    by_id_.Add(payment_id, selection, kSelectedTag);
    ++selected_;
    if (days.empty()) return;
    days_.Include(days.first);
    days_.Include(days.last);
  });
  std::vector<Import> imports = ImportsOfRecordsAfter(db, channel_, undone.value_or(0));
  if (!undone) {
    std::erase_if(
        imports, [&](const Import& i) { return i.reach && replay_.sealed.ContainsAll(i.reach->first, i.reach->last); });
    return imports;
  }
  const engine::DateRange near =
      engine::DaysOfFilesAbout(days_, Pluck(FindImports(db, {.channel_id = channel_.id}),
                                            [this](const Import& file) { return PastOf(file, channel_.rules); }));
  std::erase_if(imports, [&](const Import& i) { return selected_ == 0 || !i.MayHaveRecordsOf(near); });
  return imports;
}

void RecordReplay::Read(const Import& import, const ReadAgain& read_again) {
  engine::DateRange days;
  const auto add = [&](RecordView record, bool deleted) {
    keep_going_();
    record.file_id = import.id;
    if (!deleted) {
      record.date = engine::DayOfRecord(record, channel_.rules);
      new_days_.insert(record.date);
      days.Include(record.date);
    }
    by_id_.Add(record.payment_id, record, uint64_t{import.id} * 2 + (deleted ? 1 : 0));
  };
  if (read_again(import, add)) replay_.read_again[import.id] = import.AsDelivery();
  if (import.reach && !days.empty() && (days.first < import.reach->first || days.last > import.reach->last))
    wider_reach_[import.id] = days;
}

// Later exports and undos find a file's records by these days.
void RecordReplay::WidenReach(Connection& db) const {
  for (const auto& [id, days] : wider_reach_) {
    db.Execute(
        {"UPDATE recon_export SET first_date = LEAST(first_date, ?), last_date = GREATEST(last_date, ?)"
         " WHERE file_id = ?",
         days.first, days.last, id});
    db.Execute(
        {"UPDATE recon_import SET first_day = LEAST(first_day, ?), last_day = GREATEST(last_day, ?) WHERE id = ?",
         days.first, days.last, id});
  }
}

void RecordReplay::ForEachPart(size_t records_per_part, const std::function<void(const Part&)>& visit) {
  auto part = std::make_unique<Part>();
  by_id_.ForEach([&](std::string_view payment_id, const RecordView& record, uint64_t tag) {
    const bool is_next = part->ids.empty() || part->ids.back() != payment_id;
    // A record's selection comes before its words.
    if (is_next && tag != kSelectedTag && replay_.undone_import != 0) return;
    if (is_next && std::max(part->ids.size(), part->words.size()) >= records_per_part)
      visit(*std::exchange(part, std::make_unique<Part>()));
    part->texts.Add(record);
    const RecordView& kept = part->texts.records().back();
    if (is_next) part->ids.push_back(kept.payment_id);
    if (tag != kSelectedTag) part->words.push_back({kept, static_cast<uint32_t>(tag / 2), tag % 2 == 1});
  });
  if (!part->ids.empty()) visit(*part);
}

void RecordReplay::Replay(engine::VersionTable& store, const Part& part, engine::ReplayOutput& output) const {
  std::span<const engine::ReplayedWord> words = part.words;
  for (size_t at = 0; at < part.ids.size(); at += kRecordsPerLookup) {
    keep_going_();
    const auto ids = std::span(part.ids).subspan(at, std::min(kRecordsPerLookup, part.ids.size() - at));
    const auto end = std::ranges::upper_bound(words, ids.back(), {}, [](auto& word) { return word.record.payment_id; });
    engine::ReplayRecords(store, channel_.rules, replay_, ids, {words.begin(), end}, output);
    words = {end, words.end()};
  }
}

ReplayedRecords RecordReplay::Plan(Connection& db) {
  const auto store = OpenVersionStore(db, channel_, scratch_);
  engine::ReplayOutput output{.write = false};
  ForEachPart(kRecordsPerLookup, [&](const Part& part) {
    Replay(*store, part, output);
    output.change.index = {};
  });
  return ResultOf(output);
}

ReplayedRecords RecordReplay::Store(Connection& db) {
  const auto store = OpenVersionStore(db, channel_, scratch_);
  engine::ReplayOutput output{.change = BeginChange(*store)};
  ForEachPart(kRecordsPerLookup, [&](const Part& part) { Replay(*store, part, output); });
  ReplayedRecords result = ResultOf(output);
  store->Finish(std::move(output.change));
  return result;
}

void RecordReplay::Stage(Connection& db, const std::function<void(int64_t)>& before_part) {
  // A version that is not read again may move by as much as two zones differ.
  constexpr int kMostDaysMoved = 2;
  std::set<ReconDate> days = new_days_;
  for (const ReconDate day : DaysWithRecords(db, channel_)) days.insert({day - kMostDaysMoved, day + kMostDaysMoved});
  std::erase_if(days, [&](ReconDate day) { return replay_.sealed.Contains(day); });
  EnsurePartitions(db, Side::kInternal, days);
  DiscardStagedRows(db, channel_.id);

  int64_t done = 0;
  ForEachPart(kRecordsPerTransaction, [&](const Part& part) {
    Transact(db, [&] {
      const auto store = OpenVersionStore(db, channel_, scratch_, VersionWriter::kRebuild);
      engine::ReplayOutput output{.change = BeginChange(*store)};
      before_part(done);
      if (done == 0) WidenReach(db);
      Replay(*store, part, output);
      store->Finish(std::move(output.change));
    });
    done += std::ssize(part.ids);
  });
}

}  // namespace reckon::store
