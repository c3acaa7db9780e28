#include "store/books/facts.h"

#include "adapters/mysql/connection.h"
#include "store/payout_reports.h"
#include "store/payouts.h"
#include "store/records/day_rows.h"
#include "store/sql/batches.h"

namespace reckon::store {
namespace {

using books::Line;
using books::StatementFacts;
using mysql::Row;
using mysql::RowInserter;
using mysql::Sql;

void InsertDetails(Connection& db, uint32_t batch_id, const StatementFacts& facts) {
  RowInserter movements(db, "INSERT INTO recon_batch_movement");
  for (const auto& [currency, sums] : facts.movements.by_currency) {
    for (size_t i = 0; i < books::kLineCount; ++i) {
      const auto line = static_cast<Line>(i);
      // One line keeps a currency whose rows all cancel out.
      if (sums[line] != 0 || line == Line::kPayments) movements.Add(batch_id, currency, line, sums[line]);
    }
  }
  movements.Flush();
  RowInserter conversions(db, "INSERT INTO recon_batch_conversion");
  int64_t row_no = 0;
  for (const books::Conversion& c : facts.movements.conversions)
    conversions.Add(batch_id, ++row_no, c.line, c.from, c.to, c.count, c.from_minor, c.to_minor);
  conversions.Flush();
  RowInserter balances(db, "INSERT INTO recon_batch_balance");
  for (const auto& [currency, balance] : facts.stated)
    balances.Add(batch_id, currency, balance.opening_minor, balance.closing_minor);
  balances.Flush();
  RowInserter rows(db, "INSERT INTO recon_batch_followed");
  row_no = 0;
  for (const books::FollowedRow& r : facts.rows) {
    rows.Add(batch_id, r.topic, ++row_no, r.kind, r.currency, r.net_minor, r.charges_minor, r.reference, r.payment,
             r.file_id, r.line, ToUnixMillis(r.occurred_at));
  }
  rows.Flush();
}

Sql FollowedColumns() {
  return "t.topic, t.kind, t.currency, t.net_minor, t.charges_minor, t.reference, t.payment, t.file_id, t.line_no,"
         " t.occurred_ms";
}

books::FollowedRow ReadFollowed(Row& row, ReconDate date) {
  books::FollowedRow r{.date = date};
  row.Read(r.topic, r.kind, r.currency, r.net_minor, r.charges_minor, r.reference, r.payment, r.file_id, r.line);
  r.occurred_at = FromUnixMillis(row.Next<int64_t>());
  return r;
}

}  // namespace

void StoreFacts(Connection& db, uint32_t batch_id, const StatementFacts& facts) {
  DeleteFacts(db, batch_id);
  AddMissingFacts(db, batch_id, facts);
}

void DeleteFacts(Connection& db, uint32_t batch_id) {
  // A first attempt finds none, and so locks no gap that the days beside it insert into.
  if (!db.Scalar<uint32_t>({"SELECT batch_id FROM recon_batch_facts WHERE batch_id = ?", batch_id})) return;
  for (const std::string_view table : {"recon_batch_facts", "recon_batch_movement", "recon_batch_conversion",
                                       "recon_batch_balance", "recon_batch_followed"}) {
    db.Execute({"DELETE FROM ? WHERE batch_id = ?", Sql::Identifier(table), batch_id});
  }
}

std::vector<Batch> StatementsWithoutFacts(Connection& db, const Channel& channel) {
  return FindBatches(db, {"channel_id = ? AND counts = 1 AND NOT EXISTS"
                          " (SELECT 1 FROM recon_batch_facts f WHERE f.batch_id = id)",
                          channel.id});
}

void AddMissingFacts(Connection& db, uint32_t batch_id, const StatementFacts& facts) {
  db.Transact([&] {
    if (db.Execute({"INSERT IGNORE INTO recon_batch_facts VALUES (?, ?)", batch_id, facts.file_id}) > 0)
      InsertDetails(db, batch_id, facts);
  });
}

std::map<Currency, Tally> TotalsOfStatement(Connection& db, uint32_t batch_id) {
  std::map<Currency, Tally> totals;
  db.Query({"SELECT currency, record_count, amount_minor FROM recon_batch_total WHERE batch_id = ?", batch_id},
           [&](Row& row) {
             Tally& tally = totals[row.Next<Currency>()];
             row.Read(tally.count, tally.amount_minor);
           });
  return totals;
}

void ForEachRowOf(Connection& db, const Batch& statement, const std::function<void(const RecordView&)>& visit) {
  const DayRows rows = DayRows::RowsOf(statement.date, statement.id);
  RecordSet bucket_rows;
  for (int bucket = 0; bucket < kBucketCount; ++bucket) {
    bucket_rows.Clear();
    rows.ReadBucket(db, bucket, bucket_rows);
    std::ranges::for_each(bucket_rows.records(), visit);
  }
}

std::map<ReconDate, StatementFacts> ReadFacts(Connection& db, const Channel& channel,
                                              const std::vector<books::Topic>& topics) {
  std::map<ReconDate, StatementFacts> days;
  const auto for_each = [&](const Sql& columns, const Sql& table, const Sql& ending, const auto& read) {
    db.Query({"SELECT b.recon_date, ? FROM recon_batch b JOIN ? t ON t.batch_id = b.id"
              " WHERE b.channel_id = ? AND b.counts = 1 ?",
              columns, table, channel.id, ending},
             [&](Row& row) {
               const auto date = row.Next<ReconDate>();
               read(row, date, days[date]);
             });
  };
  for_each("t.file_id", "recon_batch_facts", "",
           [](Row& row, ReconDate, StatementFacts& day) { row.Read(day.file_id); });
  for_each("t.currency, t.line, t.amount_minor", "recon_batch_movement", "",
           [](Row& row, ReconDate, StatementFacts& day) {
             books::Movements& sums = day.movements.by_currency[row.Next<Currency>()];
             const auto line = row.Next<Line>();
             sums.Add(line, row.Next<int64_t>());
           });
  for_each("t.line, t.from_currency, t.to_currency, t.record_count, t.from_minor, t.to_minor", "recon_batch_conversion",
           "ORDER BY t.row_no", [](Row& row, ReconDate, StatementFacts& day) {
             books::Conversion& c = day.movements.conversions.emplace_back();
             row.Read(c.line, c.from, c.to, c.count, c.from_minor, c.to_minor);
           });
  for_each("t.currency, t.opening_minor, t.closing_minor", "recon_batch_balance", "",
           [](Row& row, ReconDate, StatementFacts& day) {
             StatedBalance& balance = day.stated[row.Next<Currency>()];
             row.Read(balance.opening_minor, balance.closing_minor);
           });
  for_each(FollowedColumns(), "recon_batch_followed", {"AND t.topic IN (?) ORDER BY t.row_no", topics},
           [](Row& row, ReconDate date, StatementFacts& day) { day.rows.push_back(ReadFollowed(row, date)); });
  return days;
}

std::map<ReconDate, uint32_t> StatementsWithRowsOf(Connection& db, const Channel& channel, books::Topic topic) {
  std::map<ReconDate, uint32_t> statements;
  // With EXISTS, the server may read all the rows to find their statements.
  db.Query({"SELECT recon_date, id FROM recon_batch b WHERE channel_id = ? AND counts = 1"
            " AND (SELECT 1 FROM recon_batch_followed t WHERE t.batch_id = b.id AND t.topic = ? LIMIT 1)",
            channel.id, topic},
           [&](Row& row) {
             const auto date = row.Next<ReconDate>();
             row.Read(statements[date]);
           });
  return statements;
}

std::vector<books::FollowedRow> ReadFollowedRows(Connection& db, uint32_t batch_id, ReconDate date,
                                                 books::Topic topic) {
  std::vector<books::FollowedRow> rows;
  db.Query({"SELECT ? FROM recon_batch_followed t WHERE batch_id = ? AND topic = ? ORDER BY row_no", FollowedColumns(),
            batch_id, topic},
           [&](Row& row) { rows.push_back(ReadFollowed(row, date)); });
  return rows;
}

void ReadKnownPayouts(Connection& db, const Channel& channel, books::ChannelBooks& into) {
  into.payouts = Pluck(FindPayouts(db, {{channel.id}}), [](const StoredPayout& p) {
    return books::KnownPayout{p.reference, p.date, p.paid_on, p.currency, p.amount_minor, p.state, p.booked_on};
  });
  into.returns = books::ReturnsAmong(ReadReportedPayouts(db, channel).shares);
}

}  // namespace reckon::store
