#include "store/records/days.h"

#include "store/records/day_rows.h"
#include "store/records/staged_rows.h"

namespace reckon::store {

using mysql::Sql;

void ReadBucket(Connection& db, const Channel& channel, const engine::DaySide& side, int bucket, RecordSet& into) {
  DayRows::Of(side, channel).ReadBucket(db, bucket, into);
}

std::vector<RefHash> HashesOf(Connection& db, const Channel& channel, const engine::DaySide& side) {
  return db.Column<RefHash>({"SELECT ref_hash FROM ?", DayRows::Of(side, channel).from_where()});
}

ReadTotals CountStored(Connection& db, const Channel& channel, const engine::DaySide& side) {
  // An ENUM counts from one.
  std::vector<int> outgoing;
  for (size_t kind = 0; kind < KindSet().size(); ++kind) {
    if (DirectionOf(static_cast<Kind>(kind)) < 0) outgoing.push_back(static_cast<int>(kind) + 1);
  }
  ReadTotals totals;
  db.Query({"SELECT currency, COUNT(*), SUM(IF(kind + 0 IN (?), -amount_minor, amount_minor)) FROM ? GROUP BY currency",
            outgoing, DayRows::Of(side, channel).from_where()},
           [&](mysql::Row& row) {
             Tally& tally = totals[{side.side, row.Next<Currency>()}];
             row.Read(tally.count, tally.amount_minor);
           });
  return totals;
}

std::vector<RefHash> GroupsTouchedBy(Connection& db, const Channel& channel, const engine::DaySide& side,
                                     int64_t after_position, engine::DateRange dates) {
  const Sql rows = side.side == Side::kChannel
                       ? Sql("channel_bill_detail r FORCE INDEX (PRIMARY) ON r.batch_id = ?", side.batch_id)
                       : Sql("payment_flow_recon r FORCE INDEX (PRIMARY) ON r.channel_id = ?"
                             " AND (r.since_position > ? OR r.until_position > ?) AND ?",
                             channel.id, after_position, after_position, IsPublished(channel.id));
  return db.Column<RefHash>(
      {"SELECT STRAIGHT_JOIN DISTINCT g.ref_hash FROM recon_group g FORCE INDEX (by_date)"
       " JOIN ? AND r.recon_date = ? AND r.ref_hash = g.ref_hash"
       " WHERE g.channel_id = ? AND g.last_date >= ? AND g.first_date <= ?",
       rows, side.date, channel.id, dates.first, dates.last});
}

bool AnyRecordChanged(Connection& db, const Channel& channel, engine::DateRange dates, const std::set<RefHash>& hashes,
                      int64_t after_position) {
  std::vector<ReconDate> days;
  for (ReconDate day = dates.first; day <= dates.last; ++day) days.push_back(day);
  return db.Exists(
      {"SELECT 1 FROM payment_flow_recon FORCE INDEX (PRIMARY) WHERE recon_date IN (?) AND channel_id = ?"
       " AND ref_hash IN (?) AND (since_position > ? OR until_position > ?) AND ?",
       days, channel.id, hashes, after_position, after_position, IsPublished(channel.id)});
}

}  // namespace reckon::store
