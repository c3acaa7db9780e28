#include "feeds/delivery.h"

#include <algorithm>
#include <unordered_map>

#include "domain/errors.h"
#include "domain/record_versions.h"
#include "feeds/source_state.h"
#include "store/feed_batches.h"
#include "store/records/histories.h"

namespace reckon::feeds {
namespace {

// A payment_id's current version. One that was never seen counts as deleted.
struct Current {
  std::optional<int64_t> version;
  bool deleted = true;
  uint64_t content = 0;
  // This feed has delivered the version. If only files have, a later file may still withdraw it.
  bool held_by_feed = false;
  std::optional<int64_t> highest_number;
  NumberedVersions numbered;
};
using CurrentById = std::unordered_map<std::string_view, Current>;

void ReadCurrent(Connection& db, const Feed& feed, CurrentById& by_id) {
  auto ids = Pluck(by_id, [](const auto& entry) { return entry.first; });
  std::ranges::sort(ids);
  for (const auto& [id, history] : store::ReadHistories(db, feed.channel, ids, DeliveryOf(feed))) {
    if (!history.current) continue;
    const StoredVersion& latest = history.versions[*history.current];
    Current& current = by_id.at(id) = {latest.version, latest.deleted, latest.content};
    for (const StoredVersion& version : history.versions) {
      current.held_by_feed |= version.same_source && version.SaysTheSameAs(latest);
      current.highest_number = std::max(current.highest_number, version.version);
      current.numbered.Add(version);
    }
  }
}

// Numbers the record so that it becomes current. False if the feed has made it so already.
bool NumberAsLatest(RecordView& record, const Current& current) {
  if (record.version > current.highest_number) return true;
  record.version = current.version;
  if (!current.deleted && ContentHash(record) == current.content) return !current.held_by_feed;
  record.version = current.highest_number.value_or(-1) + 1;
  return true;
}

}  // namespace

void Tally::Add(const engine::ImportResult& result) {
  added += result.added;
  updated += result.updated;
  outdated += result.outdated;
  withdrawn += result.withdrawn;
}

engine::Delivery DeliveryOf(const Feed& feed) {
  return {.file = {.name = "feed " + feed.config.name, .read_with = feed.config.read_with}};
}

std::vector<Reject> RejectsOf(std::span<const Delivery::Fault> faults,
                              const std::function<Evidence(uint32_t)>& evidence_of) {
  std::vector<Reject> rejects;
  for (const auto& fault : faults)
    rejects.push_back({evidence_of(fault.item), fault.cause, fault.subject, fault.version});
  return rejects;
}

void Delivery::Delete(std::string_view payment_id, std::optional<int64_t> version) {
  AddDeletion(Action::kDelete, payment_id, version);
}

void Delivery::Withdraw(std::string_view payment_id, std::optional<int64_t> version) {
  AddDeletion(Action::kWithdraw, payment_id, version);
}

void Delivery::Put(uint32_t item, RecordView record, const TableRow& row, const RowChange& change) {
  record.version = change.rank.own + 1;
  Put(item, record, row);
  RankLast(change);
}

void Delivery::Delete(std::string_view payment_id, const RowChange& change, bool even_if_unknown) {
  AddDeletion(even_if_unknown ? Action::kDelete : Action::kWithdraw, payment_id, change.rank.own);
  RankLast(change);
}

void Delivery::RankLast(const RowChange& change) {
  Ranked& ranked = ranks_.back().emplace(Ranked{change.rank, change.was_absent});
  if (change.before == nullptr) return;
  ranked.before = old_rows_.size();
  old_rows_.Add(*change.before);
}

void Delivery::AddDeletion(Action action, std::string_view payment_id, std::optional<int64_t> version) {
  RecordView record;
  record.payment_id = payment_id;
  record.version = version;
  Add(action, 0, record, {{ColumnOfPaymentId(feed_.config)}, {payment_id}});
}

void Delivery::Add(Action action, uint32_t item, RecordView record, const TableRow& row) {
  if (action == Action::kPut || action == Action::kPutPresent) engine::DayOfRecord(record, feed_.channel.rules);
  record.line = item;
  records_.Add(record);
  rows_.Add(row);
  actions_.push_back(action);
  ranks_.emplace_back();
}

Delivery::Choices Delivery::Fill(Connection& db, store::RecordImport& import) {
  const auto records = records_.records();
  CurrentById by_id;
  for (size_t i = 0; i < records.size(); ++i) {
    if (actions_[i] == Action::kPutPresent || actions_[i] == Action::kWithdraw || ranks_[i])
      by_id.try_emplace(records[i].payment_id);
  }
  ReadCurrent(db, feed_, by_id);

  Choices handed;
  for (size_t i = 0; i < records.size(); ++i) {
    RecordView record = records[i];
    const auto found = by_id.find(record.payment_id);
    Current* current = found != by_id.end() ? &found->second : nullptr;
    if (actions_[i] == Action::kPutPresent && !NumberAsLatest(record, *current)) continue;
    if (actions_[i] == Action::kWithdraw) {
      if (current->deleted) continue;
      if (!record.version) record.version = current->version;
    }
    const bool deleted = actions_[i] == Action::kDelete || actions_[i] == Action::kWithdraw;
    if (auto& ranked = ranks_[i]) {
      const RecordView* before = ranked->before ? &old_rows_.records()[*ranked->before] : nullptr;
      record.version =
          current->numbered.NumberFor({ranked->rank, ranked->was_absent, before, deleted ? nullptr : &record});
      if (!record.version) continue;
      ranked->became_current = record.version > current->highest_number;
    }
    if (deleted) {
      import.AddDeletion(record.payment_id, record.version);
    } else {
      import.Add(record);
    }
    handed.push_back({i, {record.line, record.version, deleted}});
    if (current == nullptr) continue;
    const RecordVersion added = VersionOf(record, deleted);
    current->numbered.Add(added);
    if (record.version >= current->version) {
      *current = {record.version,
                  deleted,
                  added.content,
                  /*held_by_feed=*/true,
                  std::max(current->highest_number, record.version),
                  std::move(current->numbered)};
    }
  }
  return handed;
}

void Delivery::KeepRows(Connection& db, uint32_t import_id, Choices handed, const std::set<Conflict>& conflicts) const {
  std::erase_if(handed, [&](const RowCollector::Choice& choice) {
    if (conflicts.empty()) return false;
    RecordView record = records_.records()[choice.row];
    record.version = choice.use.version;
    return conflicts.contains(Conflict(record.line, record.payment_id, ContentHash(record)));
  });
  store::KeepSettings(db, feed_.config.read_with, feed_.config.settings);
  store::KeepRowsOfBatch(db, feed_.channel, import_id, feed_.config.read_with, rows_.Pack(handed));
}

engine::ImportResult Delivery::Store(Connection& db, std::string_view place,
                                     const std::function<void(std::span<const Fault>)>& finish) {
  store::RecordImport import(feed_.channel, feed_.resources.files().ScratchFolder());
  const Choices handed = Fill(db, import);
  import.Prepare(db);
  engine::ImportResult result;
  store::Transact(db, [&] {
    std::vector<Fault> faults = faults_;
    std::set<Conflict> conflicts;
    engine::Delivery delivery = DeliveryOf(feed_);
    delivery.file.location = place;
    // A sender's second batch must keep its records if the first is undone. Any other source can be read again.
    delivery.is_always_listed = std::holds_alternative<HttpFeed>(feed_.config.from) && !handed.empty() &&
                                !store::IsRecentBatch(db, feed_.channel, feed_.config.name, place);
    delivery.on_conflict = [&](const RecordView& record, const std::string& cause) {
      faults.push_back({record.line, cause, std::string(record.payment_id), record.version});
      conflicts.emplace(record.line, record.payment_id, ContentHash(record));
    };
    result = import.Commit(db, delivery);
    feed_.RequireMayStore(db);
    if (result.import_id) KeepRows(db, *result.import_id, handed, conflicts);
    if (declared_)
      store::DeclareWithBatch(db, feed_.channel,
                              {feed_.config.name, delivery.file, result.import_id, *declared_, kClockSkew});
    finish(faults);
  });
  return result;
}

void Delivery::ResolveOvertaken(Connection& db) const {
  const auto open = store::OpenRejectsBySubject(db, feed_.Key());
  if (open.empty()) return;

  std::vector<int64_t> overtaken;
  const auto resolve = [&](std::string_view subject, const auto& is_older) {
    for (auto [at, end] = open.equal_range(subject); at != end; ++at) {
      if (is_older(at->second)) overtaken.push_back(at->second.id);
    }
  };
  for (const std::string& subject : mended_) resolve(subject, [](const store::OpenRejectVersion&) { return true; });
  const auto records = records_.records();
  for (size_t i = 0; i < records.size(); ++i) {
    // An unreadable change is stored with its rank's `latest` as its version, so only a later change overtakes it.
    const bool leads = ranks_[i] && ranks_[i]->became_current;
    const auto version = leads ? ranks_[i]->rank.latest : records[i].version;
    const bool deletes = actions_[i] == Action::kDelete || actions_[i] == Action::kWithdraw;
    const bool latest = actions_[i] == Action::kPutPresent || (deletes && !version);
    resolve(records[i].payment_id, [&](const store::OpenRejectVersion& event) {
      if (!event.version) return latest;
      return deletes ? version >= event.version : version > event.version;
    });
  }
  store::ResolveRejects(db, overtaken, "overtaken by something newer that could be read");
}

}  // namespace reckon::feeds
