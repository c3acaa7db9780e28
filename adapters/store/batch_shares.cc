#include "adapters/store/batch_shares.h"

#include <fmt/core.h>

#include <map>
#include <tuple>

#include "adapters/store/batches.h"
#include "adapters/store/record_rows.h"

namespace reckon::store {
namespace {

using mysql::Row;
using mysql::Sql;

constexpr int64_t kMostInAStatement = 100'000;

void SumUp(Connection& db, const Batch& batch) {
  const Sql rows("? AND status = 'SUCCESS'", DayRows::OfBill(batch.date, batch.id).from_where());
  // Without a net, a fee in another currency than the amount cannot be set against it.
  const Sql currency("IF(net_minor IS NULL, currency, COALESCE(settlement_currency, currency))");
  const Sql charges(
      "IF(net_minor IS NULL AND settlement_currency IS NOT NULL, 0, COALESCE(fee_minor, 0) + COALESCE(tax_minor, 0))");
  std::vector<Kind> outgoing;
  for (const auto name : NamesOf(Kind{})) {
    if (DirectionOf(FromName<Kind>(name)) < 0) outgoing.push_back(FromName<Kind>(name));
  }
  const Sql net("COALESCE(net_minor, IF(kind IN (?), -amount_minor, amount_minor) - ?)", outgoing, charges);

  const int64_t shares =
      db.Execute({"INSERT INTO recon_batch_share SELECT ?, payout_batch, ?, kind, COUNT(*), SUM(?), SUM(?),"
                  " MIN(occurred_ms), MAX(occurred_ms), MIN(file_id << 32 | line_no) FROM ?"
                  " AND NOT (settlement_only AND kind = 'PAYOUT') GROUP BY 2, 3, 4",
                  batch.id, currency, net, charges, rows});
  const int64_t payouts = db.Execute(
      {"INSERT INTO recon_batch_payout SELECT batch_id, row_no, kind, ?,"
       " IF(? = currency, amount_minor, ABS(? + ?)), ?, occurred_ms, merchant_ref, channel_ref, payout_batch,"
       " file_id, line_no FROM ? AND settlement_only AND kind IN ('PAYOUT', 'PAYOUT_REVERSAL')",
       currency, currency, net, charges, net, rows});
  if (std::max(shares, payouts) > kMostInAStatement) {
    throw InputRefused(fmt::format("{} has more than {} payouts or payout batches; check which column names the batch",
                                   batch.batch_no, kMostInAStatement));
  }
  db.Execute({"INSERT INTO recon_batch_summed VALUES (?)", batch.id});
}

using Dates = std::map<uint32_t, ReconDate>;

void ReadShares(Connection& db, const Dates& dates, std::span<const uint32_t> ids, std::vector<BatchShare>& shares) {
  db.Query({"SELECT batch_id, payout_batch, currency, kind, record_count, net_minor, charges_minor, place >> 32,"
            " place & 0xFFFFFFFF, first_ms, last_ms FROM recon_batch_share WHERE batch_id IN (?)",
            ids},
           [&](Row& row) {
             BatchShare& s = shares.emplace_back(BatchShare{.date = dates.at(row.Next<uint32_t>())});
             row.Read(s.batch, s.currency, s.kind, s.count, s.net_minor, s.charges_minor, s.file_id, s.line);
             s.first_at = FromUnixMillis(row.Next<int64_t>());
             s.last_at = FromUnixMillis(row.Next<int64_t>());
           });
}

void ReadPayoutRows(Connection& db, const Dates& dates, std::span<const uint32_t> ids, std::vector<Record>& rows) {
  db.Query({"SELECT batch_id, kind, currency, amount_minor, net_minor, merchant_ref, channel_ref, payout_batch,"
            " file_id, line_no, occurred_ms FROM recon_batch_payout WHERE batch_id IN (?)",
            ids},
           [&](Row& row) {
             Record& r = rows.emplace_back(Record{{.settlement_only = true, .date = dates.at(row.Next<uint32_t>())}});
             row.Read(r.kind, r.currency, r.amount_minor, r.net_minor, r.merchant_ref, r.channel_ref, r.payout_batch,
                      r.file_id, r.line);
             r.occurred_at = FromUnixMillis(row.Next<int64_t>());
           });
}

}  // namespace

ChannelStatements ReadChannelStatements(Connection& db, const Channel& channel,
                                        const std::function<void()>& keep_going) {
  ChannelStatements statements;
  Dates dates;
  const auto summed = db.Column<uint32_t>(
      {"SELECT id FROM recon_batch JOIN recon_batch_summed ON batch_id = id WHERE channel_id = ? ORDER BY id",
       channel.id});
  for (const Batch& batch : FindBatches(db, {"channel_id = ? AND counts = 1", channel.id})) {
    keep_going();
    if (!std::ranges::binary_search(summed, batch.id)) SumUp(db, batch);
    dates[batch.id] = batch.date;
    statements.days.insert(batch.date);
  }
  mysql::InSlices(mysql::Pluck(dates, [](const auto& entry) { return entry.first; }), [&](auto ids) {
    ReadShares(db, dates, ids, statements.shares);
    ReadPayoutRows(db, dates, ids, statements.payout_rows);
  });
  std::ranges::sort(statements.shares, {},
                    [](const BatchShare& s) { return std::tie(s.date, s.kind, s.batch, s.currency); });
  // A reversal may carry the time of its payout, so the statement's day comes first.
  std::ranges::sort(statements.payout_rows, {},
                    [](const Record& r) { return std::tie(r.date, r.kind, r.occurred_at, r.file_id, r.line); });
  return statements;
}

}  // namespace reckon::store
