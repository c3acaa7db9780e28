#include "store/records/removed_rows.h"

#include "store/sql/deletion.h"

namespace reckon::store {

void DeleteRowsOfChannel(Connection& db, int channel_id, const std::function<void()>& keep_going) {
  std::vector<std::pair<ReconDate, uint32_t>> batches;
  db.Query({"SELECT recon_date, id FROM recon_batch WHERE channel_id = ?", channel_id}, [&](mysql::Row& row) {
    auto& [date, id] = batches.emplace_back();
    row.Read(date, id);
  });
  for (const auto& [date, id] : batches)
    DeleteInTurns(db, "channel_bill_detail", {"recon_date = ? AND batch_id = ?", date, id}, keep_going);

  // First, so that no connection of a failed import can add rows afterwards.
  DeleteInTurns(db, "recon_staging", {"channel_id = ?", channel_id}, keep_going);
  DeleteInTurns(db, "recon_staged_part", {"channel_id = ?", channel_id}, keep_going);

  // The key begins with the day, so going day by day reads no other channel's records.
  const auto first_day = [&](const mysql::Sql& condition) {
    return db.Scalar<ReconDate>(
        {"SELECT recon_date FROM payment_flow_recon FORCE INDEX (PRIMARY) WHERE ? ORDER BY recon_date LIMIT 1",
         condition});
  };
  for (auto day = first_day("TRUE"); day; day = first_day({"recon_date > ?", *day}))
    DeleteInTurns(db, "payment_flow_recon", {"recon_date = ? AND channel_id = ?", *day, channel_id}, keep_going);
  DeleteInTurns(db, "payment_flow_version", {"channel_id = ?", channel_id}, keep_going);
}

}  // namespace reckon::store
