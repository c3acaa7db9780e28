#include "store/records/histories.h"

#include "domain/invariant.h"
#include "store/records/staged_rows.h"
#include "store/sql/covering_keys.h"
#include "store/sql/exports.h"
#include "store/sql/row_tables.h"

namespace reckon::store {
namespace {

using mysql::Row;
using mysql::Sql;

void ReadVersion(Row& row, engine::RecordHistory& history) {
  StoredVersion v;
  engine::VersionPlace place;
  row.Read(place.flow_no, place.hash, place.keyless, place.file_id, v.date, v.version, v.settled, v.unfinished,
           v.deleted, v.content, place.withdrawn_by, place.restored_by, v.was_current);
  v.kind = static_cast<Kind>(row.Next<int>());
  v.in_force = place.withdrawn_by == 0;
  history.Append(v, place);
}

Sql FileOfVersion() {
  return "COALESCE(file_id, (SELECT r.file_id FROM payment_flow_recon r FORCE INDEX (PRIMARY)"
         " WHERE r.recon_date = v.recon_date AND r.channel_id = v.channel_id AND r.ref_hash = v.ref_hash"
         " AND r.flow_no = v.flow_no), 0)";
}

void ReadSlice(Connection& db, const Channel& channel, std::span<const std::string_view> sorted_ids,
               engine::RecordHistories& histories) {
  db.Query({"SELECT payment_id, flow_no, ref_hash, keyless, ?, recon_date, version, settled,"
            " COALESCE(unfinished, NOT settled), deleted, content_hash, COALESCE(withdrawn_by, 0),"
            " COALESCE(restored_by, 0), became_current, kind FROM ? AND ? AND ? ORDER BY payment_id, flow_no",
            FileOfVersion(), VersionsOf(channel), CoveringKeys(db, VersionsOf(channel), "payment_id", sorted_ids),
            IsPublished(channel.id)},
           [&](Row& row) {
             const auto id = row.Next<std::string_view>();
             while (!sorted_ids.empty() && sorted_ids.front() < id) sorted_ids = sorted_ids.subspan(1);
             if (sorted_ids.empty() || sorted_ids.front() != id) return;
             ReadVersion(row, histories.try_emplace(histories.end(), std::string(id))->second);
           });
}

}  // namespace

Sql VersionsOf(const Channel& channel) {
  return {"payment_flow_version v FORCE INDEX (PRIMARY) WHERE channel_id = ?", channel.id};
}

engine::RecordHistories ReadHistories(Connection& db, const Channel& channel,
                                      std::span<const std::string_view> sorted_ids) {
  Invariant(std::ranges::is_sorted(sorted_ids), "histories are asked for in order");
  const auto any_between = [&](std::span<const std::string_view> ids) {
    return db.Exists({"SELECT 1 FROM ? AND payment_id BETWEEN ? AND ?", VersionsOf(channel), ids.front(), ids.back()});
  };
  engine::RecordHistories histories;
  // Ids mostly rise, so one look at their range usually shows that all are new.
  if (sorted_ids.empty() || !any_between(sorted_ids)) return histories;
  InSlices(sorted_ids, [&](auto slice) {
    if (slice.size() == sorted_ids.size() || any_between(slice)) ReadSlice(db, channel, slice, histories);
  });
  return histories;
}

engine::RecordHistories ReadHistories(Connection& db, const Channel& channel,
                                      std::span<const std::string_view> sorted_ids, const engine::Delivery& arriving) {
  engine::RecordHistories histories = ReadHistories(db, channel, sorted_ids);
  engine::CompareWith(arriving, histories, [&](auto file_ids) { return ReadDeliveries(db, file_ids); });
  return histories;
}

void ForEachRecordTouchedBy(Connection& db, const Channel& channel, std::optional<uint32_t> import_id,
                            const std::function<void(std::string_view, engine::DateRange)>& visit) {
  const Sql touched =
      import_id ? Sql("MAX(? IN (?, COALESCE(withdrawn_by, 0)))", import_id, FileOfVersion()) : Sql("TRUE");
  db.Query({"SELECT payment_id, MIN(IF(deleted, NULL, recon_date)), MAX(IF(deleted, NULL, recon_date))"
            " FROM payment_flow_version v FORCE INDEX (PRIMARY) WHERE channel_id = ? AND ?"
            " GROUP BY channel_id, payment_id HAVING ?",
            channel.id, IsPublished(channel.id), touched},
           [&](Row& row) {
             const auto payment_id = row.Next<std::string_view>();
             engine::DateRange days;
             if (row.rest().front()) row.Read(days.first, days.last);
             visit(payment_id, days);
           });
}

}  // namespace reckon::store
