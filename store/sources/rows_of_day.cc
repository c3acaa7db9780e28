#include "store/sources/rows_of_day.h"

#include "store/sql/sources.h"

namespace reckon::store {
namespace {

using mysql::Sql;

Sql FromWhere(const RowsOfDay& rows) {
  const Sql table = QuotedTable(rows.table.name());
  const Sql column = Quoted(rows.column);
  if (!rows.zone_of_times) return {"? WHERE ? = ?", table, column, rows.date};
  const auto start = [&](ReconDate day) {
    return rows.column.holds_instants() ? Sql("?", SpanOf(day, *rows.zone_of_times).begin) : Sql("?", day);
  };
  return {"? WHERE ? >= ? AND ? < ?", table, column, start(rows.date), column, start(rows.date + 1)};
}

}  // namespace

bool HasAnyRow(Connection& db, const RowsOfDay& rows) { return db.Exists({"SELECT 1 FROM ?", FromWhere(rows)}); }

void ForEachRow(Connection& db, const RowsOfDay& rows, const std::vector<SourceColumn>& columns,
                const std::function<void(std::span<const std::string_view>)>& visit) {
  std::vector<std::string_view> texts;
  db.Query({"SELECT ? FROM ?", Pluck(columns, Quoted), FromWhere(rows)},
           [&](mysql::Row& row) { visit(TextsOf(row, texts)); });
}

}  // namespace reckon::store
