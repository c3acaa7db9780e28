#include "store/record_import.h"

#include <spdlog/spdlog.h>

#include "engine/import.h"
#include "store/records/partitions.h"
#include "store/records/staged_rows.h"
#include "store/records/version_store.h"
#include "store/sealed_days.h"

namespace reckon::store {
namespace {

constexpr uint64_t kDeletionTag = 1;
// Fewer are about one load for each table, which further connections would not speed up.
constexpr int64_t kLeastRecordsStaged = 20'000;

void TryToDiscardStagedRows(Connection& db, const Channel& channel) {
  try {
    DiscardStagedRows(db, channel.id);
  } catch (const std::exception& error) {
    spdlog::debug("{}: the rows of a failed import stay hidden until the next removes them: {}", channel.name,
                  error.what());
  }
}

}  // namespace

ReconDate RecordImport::Add(RecordView record) {
  record.date = engine::DayOfRecord(record, channel_.rules);
  dates_.insert(record.date);
  by_id_.Add(record.payment_id, record);
  ++count_;
  return record.date;
}

void RecordImport::AddDeletion(std::string_view payment_id, std::optional<int64_t> version) {
  RecordView record;
  record.payment_id = payment_id;
  record.version = version;
  by_id_.Add(payment_id, record, kDeletionTag);
  ++count_;
}

std::set<ReconDate> RecordImport::UnsealedDates(Connection& db) const {
  const engine::SealedDays sealed = ReadSealedDays(db);
  std::set<ReconDate> dates = dates_;
  std::erase_if(dates, [&](ReconDate date) { return sealed.Contains(date); });
  return dates;
}

void RecordImport::Prepare(Connection& db) const {
  EnsurePartitions(db, Side::kInternal, UnsealedDates(db));
  // Commit would do it too, but all in its one transaction.
  DiscardStagedRows(db, channel_.id);
}

void RecordImport::PrepareTrial(Connection& db, const std::function<bool(ReconDate)>& needed) {
  std::set<ReconDate> dates = UnsealedDates(db);
  std::erase_if(dates, std::not_fn(needed));
  EnsurePartitions(db, Side::kInternal, dates);
  DiscardStagedRows(db, channel_.id);
  is_trial_ = true;
  days_without_rows_ = DaysWithoutPartition(db, Side::kInternal, dates_);
}

engine::ImportResult RecordImport::Commit(Connection& db, const engine::Delivery& delivery) {
  return Store(db, nullptr, delivery);
}

engine::ImportResult RecordImport::CommitOnItsOwn(Connection& db, Pool& pool, const engine::Delivery& delivery) {
  if (count_ < kLeastRecordsStaged) return Commit(db, delivery);
  try {
    return Store(db, &pool, delivery);
  } catch (const std::exception&) {
    TryToDiscardStagedRows(db, channel_);
    throw;
  }
}

engine::ImportResult RecordImport::Store(Connection& db, Pool* staging_pool, const engine::Delivery& delivery) {
  const auto for_each = [this](const engine::IncomingRecords::Visit& visit) {
    by_id_.ForEach(
        [&](std::string_view, const RecordView& record, uint64_t tag) { visit(record, tag == kDeletionTag); });
  };
  engine::ImportResult result;
  Transact(db, [&] {
    const auto versions =
        OpenVersionStore(db, channel_, scratch_, is_trial_ ? VersionWriter::kTrial : VersionWriter::kImport,
                         days_without_rows_, staging_pool);
    result = engine::ImportRecords(*versions, channel_.rules, delivery, {count_, dates_, for_each});
  });
  // A person who imports is shown the notes themselves.
  if (delivery.actor.empty() && result.sealed > 0) {
    spdlog::warn("{}: left out {} records of days that are sealed", channel_.name, result.sealed);
  }
  if (delivery.actor.empty() && result.notes > 0) {
    spdlog::warn("{}: {} withdrew or left out {} records; see `reckon flows notes --channel {} --import {}`",
                 channel_.name, delivery.file.name, result.notes, channel_.name, *result.import_id);
  }
  return result;
}

}  // namespace reckon::store
