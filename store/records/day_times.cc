#include "store/records/day_times.h"

#include <map>

#include "store/batches.h"
#include "store/feed.h"
#include "store/records/day_rows.h"

namespace reckon::store {
namespace {

constexpr int kSampleSize = 500;

// Empty for a day without a statement.
std::optional<DayRows> CurrentRows(Connection& db, const Channel& channel, Side side, ReconDate date) {
  if (side == Side::kInternal) return DayRows::RecordsOf(date, channel, ReadFeedState(db, channel).position);
  const auto batch = CurrentBatch(db, channel, date);
  return batch ? std::optional(DayRows::RowsOf(date, batch->id)) : std::nullopt;
}

}  // namespace

std::vector<Instant> TimesOfDay(Connection& db, const Channel& channel, Side side, ReconDate date) {
  const auto rows = CurrentRows(db, channel, side, date);
  if (!rows) return {};
  return Pluck(db.Column<int64_t>({"SELECT occurred_ms FROM ? AND status = ?", rows->from_where(), Status::kSuccess}),
               FromUnixMillis);
}

std::vector<Duration> SampleDelaysOfDay(Connection& db, const Channel& channel, ReconDate date) {
  const auto rows = CurrentRows(db, channel, Side::kChannel, date);
  if (!rows) return {};
  const KeyRules& keys = channel.rules.keys;
  // Rows lie in the order of a hash, so the first are as good as any.
  RecordSet theirs;
  rows->Read(db, {"status = ? ORDER BY ref_hash LIMIT ?", Status::kSuccess, kSampleSize}, theirs);
  const auto hashes = Pluck(theirs.records(), [&](const RecordView& row) { return HashOf(row, keys); });
  RecordSet ours;
  const int64_t position = ReadFeedState(db, channel).position;
  for (ReconDate day = date - 1; day <= date + 1; ++day)
    DayRows::RecordsOf(day, channel, position)
        .Read(db, {"ref_hash IN (?) AND status = ?", hashes, Status::kSuccess}, ours);

  std::map<MatchKey, Instant> our_times;
  for (const RecordView& record : ours.records()) our_times[KeyOf(record, keys)] = record.occurred_at;
  std::vector<Duration> delays;
  for (const RecordView& row : theirs.records()) {
    if (const auto found = our_times.find(KeyOf(row, keys)); found != our_times.end())
      delays.push_back(found->second - row.occurred_at);
  }
  return delays;
}

}  // namespace reckon::store
