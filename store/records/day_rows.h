#pragma once

#include <functional>

#include "adapters/mysql/bulk_load.h"
#include "adapters/mysql/connection.h"
#include "domain/record_set.h"
#include "engine/channel_view.h"
#include "store/channels.h"

// For the store alone: how rows and records lie in channel_bill_detail and payment_flow_recon.
namespace reckon::store {

void AddBillRow(mysql::BulkRows& rows, ReconDate date, uint32_t batch_id, RefHash hash, uint32_t row_no,
                const RecordView& record);
void LoadBillRows(Connection& db, std::string_view rows);

struct FlowPlace {
  RefHash hash = 0;
  int64_t flow_no = 0;
  int64_t since_position = 0;
  std::optional<int64_t> until_position;
};

void AddFlowRow(mysql::BulkRows& rows, int channel_id, const FlowPlace& place, const RecordView& record);
void LoadFlowRows(Connection& db, std::string_view rows);

// One side's current records of one day.
class DayRows {
 public:
  static DayRows Of(const engine::DaySide& side, const Channel& channel);
  static DayRows RowsOf(ReconDate date, uint32_t batch_id);
  static DayRows RecordsOf(ReconDate date, const Channel& channel, int64_t position);
  // With those that are not current.
  static DayRows OfAllVersions(ReconDate date, const Channel& channel);

  void Read(Connection& db, const mysql::Sql& condition, RecordSet& into) const;
  void ReadBucket(Connection& db, int bucket, RecordSet& into) const;
  // With only the fields on which a verdict under these rules can depend.
  void ReadBucketForFirstLevel(Connection& db, int bucket, const MatchRules& rules, RecordSet& into) const;
  // The same for the buckets from `first` on, one into each set. False if they hold over `most` records, and the sets
  // are then incomplete.
  bool ReadBucketsForFirstLevel(Connection& db, int first, const MatchRules& rules, int most,
                                std::span<RecordSet> into) const;
  // "table WHERE conditions", for other queries to add to.
  const mysql::Sql& from_where() const { return from_where_; }

 private:
  DayRows(Side side, ReconDate date, mysql::Sql from_where)
      : side_(side), date_(date), from_where_(std::move(from_where)) {}

  // `into` reads `more_columns` from the row, and says where its record goes.
  void ReadForFirstLevel(Connection& db, const MatchRules& rules, const mysql::Sql& more_columns,
                         const mysql::Sql& condition, const std::function<RecordSet&(mysql::Row&)>& into) const;

  Side side_;
  ReconDate date_;
  mysql::Sql from_where_;
};

// The column of the reference that is not in the key.
mysql::Sql OtherReferenceColumn(const KeyRules& keys);

}  // namespace reckon::store
