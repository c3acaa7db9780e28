#include "store/records/day_rows.h"

#include <algorithm>

#include "adapters/mysql/connection.h"
#include "store/records/staged_rows.h"
#include "store/sql/row_tables.h"

namespace reckon::store {
namespace {

using mysql::Row;
using mysql::Sql;

Sql ColumnsOf(Side side) {
  return {
      "kind, status, currency, amount_minor, fee_minor, occurred_ms, merchant_ref, channel_ref, order_ref, account,"
      " method, party, text, file_id, line_no, ?",
      side == Side::kChannel
          ? Sql("settlement_only, settlement_currency, exchange_rate, tax_minor, net_minor, payout_batch, part_id")
          : Sql("payment_id, version, tenant, biz_type")};
}

Sql InBucket(int bucket) { return {"ref_hash BETWEEN ? AND ?", FirstHashOf(bucket), LastHashOf(bucket)}; }

void AddColumns(mysql::BulkRows& rows, const RecordView& r) {
  rows.Add(r.kind, r.status, r.currency, r.amount_minor, r.fee_minor, ToUnixMillis(r.occurred_at), r.merchant_ref,
           r.channel_ref, r.order_ref, r.account, r.method, r.party, r.text, r.file_id, r.line);
  if (r.side == Side::kChannel) {
    rows.Add(r.settlement_only, r.settlement_currency, r.exchange_rate, r.tax_minor, r.net_minor, r.payout_batch,
             r.payment_id);
  } else {
    rows.Add(r.payment_id, r.version, r.tenant, r.biz_type);
  }
  rows.EndRow();
}

void ReadColumns(Row& row, RecordView& r) {
  row.Read(r.kind, r.status, r.currency, r.amount_minor, r.fee_minor);
  r.occurred_at = FromUnixMillis(row.Next<int64_t>());
  row.Read(r.merchant_ref, r.channel_ref, r.order_ref, r.account, r.method, r.party, r.text, r.file_id, r.line);
  if (r.side == Side::kChannel) {
    row.Read(r.settlement_only, r.settlement_currency, r.exchange_rate, r.tax_minor, r.net_minor, r.payout_batch,
             r.payment_id);
  } else {
    row.Read(r.payment_id, r.version, r.tenant, r.biz_type);
  }
}

}  // namespace

void AddBillRow(mysql::BulkRows& rows, ReconDate date, uint32_t batch_id, RefHash hash, uint32_t row_no,
                const RecordView& record) {
  rows.Add(date, batch_id, hash, row_no);
  AddColumns(rows, record);
}

void LoadBillRows(Connection& db, std::string_view rows) {
  BulkLoad(db, RowTableOf(Side::kChannel), {"recon_date, batch_id, ref_hash, row_no, ?", ColumnsOf(Side::kChannel)},
           rows);
}

void AddFlowRow(mysql::BulkRows& rows, int channel_id, const FlowPlace& place, const RecordView& record) {
  rows.Add(record.date, channel_id, place.hash, place.flow_no, place.since_position, place.until_position);
  AddColumns(rows, record);
}

void LoadFlowRows(Connection& db, std::string_view rows) {
  const Sql columns("recon_date, channel_id, ref_hash, flow_no, since_position, until_position, ?",
                    ColumnsOf(Side::kInternal));
  BulkLoad(db, RowTableOf(Side::kInternal), columns, rows);
}

DayRows DayRows::Of(const engine::DaySide& side, const Channel& channel) {
  return side.side == Side::kChannel ? RowsOf(side.date, side.batch_id) : RecordsOf(side.date, channel, side.position);
}

DayRows DayRows::RowsOf(ReconDate date, uint32_t batch_id) {
  return {Side::kChannel,
          date,
          {"channel_bill_detail FORCE INDEX (PRIMARY) WHERE recon_date = ? AND batch_id = ?", date, batch_id}};
}

DayRows DayRows::RecordsOf(ReconDate date, const Channel& channel, int64_t position) {
  return {Side::kInternal,
          date,
          {"payment_flow_recon FORCE INDEX (PRIMARY) WHERE recon_date = ? AND channel_id = ? AND since_position <= ?"
           " AND (until_position IS NULL OR until_position > ?)",
           date, channel.id, position, position}};
}

DayRows DayRows::OfAllVersions(ReconDate date, const Channel& channel) {
  return {Side::kInternal,
          date,
          {"payment_flow_recon FORCE INDEX (PRIMARY) WHERE recon_date = ? AND channel_id = ? AND ?", date, channel.id,
           IsPublished(channel.id)}};
}

void DayRows::Read(Connection& db, const Sql& condition, RecordSet& into) const {
  RecordView record;
  record.side = side_;
  record.date = date_;
  db.Query({"SELECT ? FROM ? AND ?", ColumnsOf(side_), from_where_, condition}, [&](Row& row) {
    ReadColumns(row, record);
    into.Add(record);
  });
}

void DayRows::ReadBucket(Connection& db, int bucket, RecordSet& into) const { Read(db, InBucket(bucket), into); }

void DayRows::ReadBucketForFirstLevel(Connection& db, int bucket, const MatchRules& rules, RecordSet& into) const {
  ReadForFirstLevel(db, rules, "", InBucket(bucket), [&](Row&) -> RecordSet& { return into; });
}

bool DayRows::ReadBucketsForFirstLevel(Connection& db, int first, const MatchRules& rules, int most,
                                       std::span<RecordSet> into) const {
  const int last = first + static_cast<int>(into.size()) - 1;
  int count = 0;
  ReadForFirstLevel(db, rules, ", ref_hash",
                    {"ref_hash BETWEEN ? AND ? LIMIT ?", FirstHashOf(first), LastHashOf(last), most + 1},
                    [&](Row& row) -> RecordSet& {
                      ++count;
                      return into[BucketOf(row.Next<RefHash>()) - first];
                    });
  return count <= most;
}

// Each column costs the server about as much as the matching does.
void DayRows::ReadForFirstLevel(Connection& db, const MatchRules& rules, const Sql& more_columns, const Sql& condition,
                                const std::function<RecordSet&(Row&)>& into) const {
  const bool billed = side_ == Side::kChannel;
  Sql columns(
      "kind, status, currency, amount_minor, fee_minor, occurred_ms, merchant_ref, channel_ref, account, order_ref");
  if (rules.fees) columns.Add(", method");
  if (rules.payers_choose_references) columns.Add(", party");
  if (billed) columns.Add(", settlement_only, settlement_currency, part_id");
  const bool with_net = billed && (rules.check_net || rules.fees);
  if (with_net) columns.Add(", exchange_rate, tax_minor, net_minor");
  RecordView r;
  r.side = side_;
  r.date = date_;
  db.Query({"SELECT ?? FROM ? AND ?", columns, more_columns, from_where_, condition}, [&](Row& row) {
    row.Read(r.kind, r.status, r.currency, r.amount_minor, r.fee_minor);
    r.occurred_at = FromUnixMillis(row.Next<int64_t>());
    row.Read(r.merchant_ref, r.channel_ref, r.account, r.order_ref);
    if (rules.fees) row.Read(r.method);
    if (rules.payers_choose_references) row.Read(r.party);
    if (billed) row.Read(r.settlement_only, r.settlement_currency, r.payment_id);
    if (with_net) row.Read(r.exchange_rate, r.tax_minor, r.net_minor);
    into(row).Add(r);
  });
}

Sql OtherReferenceColumn(const KeyRules& keys) {
  return keys.match_on == MatchOn::kMerchantRef ? Sql("channel_ref") : Sql("merchant_ref");
}

}  // namespace reckon::store
