#include "store/records/day_lookups.h"

#include "store/feed.h"
#include "store/records/day_rows.h"
#include "store/records/staged_rows.h"
#include "store/sql/feeds.h"

namespace reckon::store {

void ForEachRecordOfDay(Connection& db, const Channel& channel, ReconDate date,
                        const std::function<void(const RecordView&)>& visit) {
  const auto rows = DayRows::RecordsOf(date, channel, ReadFeedState(db, channel).position);
  for (int bucket = 0; bucket < kBucketCount; ++bucket) {
    RecordSet set;
    rows.ReadBucket(db, bucket, set);
    for (const RecordView& record : set.records()) visit(record);
  }
}

bool HasSettledRecordWithin(Connection& db, const Channel& channel, ReconDate date, Span span) {
  return db.Exists(
      {"SELECT 1 FROM payment_flow_recon WHERE recon_date = ? AND channel_id = ? AND until_position IS NULL"
       " AND status = ? AND occurred_ms >= ? AND occurred_ms < ? AND ?",
       date, channel.id, Status::kSuccess, ToUnixMillis(span.begin), ToUnixMillis(span.end), IsPublished(channel.id)});
}

std::optional<Reject> FirstOpenRejectAboutDay(Connection& db, const SourceKey& source, ReconDate date) {
  const mysql::Sql about_day(
      "resolved_at IS NULL AND (subject = ? OR EXISTS(SELECT 1 FROM payment_flow_version v"
      " WHERE v.channel_id = ? AND v.payment_id = subject AND v.recon_date = ? AND ?))",
      date, source.channel_id, date, IsPublished(source.channel_id));
  auto found = FindRejects(db, source, about_day, 1);
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

}  // namespace reckon::store
