#include "store/unfinished_work.h"

#include "adapters/mysql/connection.h"
#include "domain/difference.h"
#include "store/sql/batches.h"

namespace reckon::store {

std::vector<Batch> BatchesUnderWay(Connection& db, const Channel& channel) {
  const std::array under_way = {BatchState::kBillDownloading, BatchState::kReconciling, BatchState::kAutoRepairing};
  const mysql::Sql is_latest(
      "NOT EXISTS(SELECT 1 FROM recon_batch n WHERE n.channel_id = recon_batch.channel_id"
      " AND n.recon_date = recon_batch.recon_date AND n.revision > recon_batch.revision AND ?)",
      IsPartOfItsDay("n.state"));
  return FindBatches(db, {"channel_id = ? AND state IN (?) AND ?", channel.id, under_way, is_latest});
}

std::vector<ReconDate> DaysWaitingForRecords(Connection& db, const Channel& channel) {
  return db.Column<ReconDate>(
      {"SELECT b.recon_date FROM recon_batch b JOIN recon_task t ON t.batch_id = b.id WHERE b.channel_id = ?"
       " AND b.state = 'RECONCILING' AND t.stage = 'snapshot' AND t.state IN ('WAITING', 'RUNNING')",
       channel.id});
}

bool HasRepairsUnderWay(Connection& db, const Channel& channel) {
  const std::array repairing = {DiffStatus::kAutoRepairing, DiffStatus::kAutoRepairSuccess,
                                DiffStatus::kAutoRepairFailed, DiffStatus::kManualRepairing};
  return db.Exists({"SELECT 1 FROM recon_repair_record WHERE channel_id = ? AND state = 'PENDING'", channel.id}) ||
         db.Exists({"SELECT 1 FROM recon_diff WHERE channel_id = ? AND status IN (?)", channel.id, repairing});
}

}  // namespace reckon::store
