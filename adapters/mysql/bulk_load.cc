#include "adapters/mysql/bulk_load.h"

#include <fmt/core.h>

#include <deque>

#include "statements/csv.h"

namespace reckon::mysql {
namespace {

// A cell for each row; or, while all rows agree, just one.
using Column = std::vector<Cell>;

class Columns {
 public:
  explicit Columns(std::string_view rows) {
    statements::Splitter splitter;
    const auto first_row = splitter.Split(TakeRow(rows), '\t');
    const std::vector<std::string_view> first(first_row.begin(), first_row.end());
    for (const auto written : first) columns_.push_back({Read(written)});
    for (; !rows.empty(); ++row_count_) {
      const auto row = splitter.Split(TakeRow(rows), '\t');
      if (row.size() != first.size()) throw std::runtime_error("the rows to be stored are damaged");
      for (size_t i = 0; i < row.size(); ++i) {
        Column& column = columns_[i];
        if (column.size() == 1 && row[i] == first[i]) continue;
        if (column.size() == 1) column.resize(row_count_, column.front());
        column.push_back(Read(row[i]));
      }
    }
  }

  // Most columns are the same in every row, and the server takes a literal at a fraction of a parameter's cost.
  int64_t InsertInBulk(Connection& db, const Sql& insert) && {
    std::vector<Sql> values;
    std::vector<Column> parameters;
    for (Column& column : columns_) {
      values.push_back(column.size() == 1 ? Sql("?", column.front()) : Sql::Trusted("?"));
      if (column.size() > 1) parameters.push_back(std::move(column));
    }
    return db.ExecuteInBulk({"? VALUES (?)", insert, values}, parameters);
  }

  int64_t InsertAsText(Connection& db, const Sql& insert) const {
    Sql values;
    for (size_t row = 0; row < row_count_; ++row) {
      values.AddRow(Pluck(columns_, [row](const Column& column) { return column[column.size() == 1 ? 0 : row]; }));
    }
    return db.Execute({"? VALUES ?", insert, values});
  }

 private:
  Cell Read(std::string_view written) {
    if (!unescaped_.back().empty()) unescaped_.emplace_back();
    return ReadCell(written, unescaped_.back());
  }

  std::vector<Column> columns_;
  std::deque<std::string> unescaped_{1};
  size_t row_count_ = 1;
};

int64_t LoadData(Connection& db, const Sql& table, const Sql& columns, std::string_view rows) {
  const int64_t loaded =
      db.ExecuteLoad({"LOAD DATA LOCAL INFILE 'rows' INTO TABLE ? CHARACTER SET binary (?)", table, columns}, rows);
  // LOAD DATA LOCAL turns errors into warnings, and goes on with a changed or dropped row.
  db.Query("SHOW WARNINGS LIMIT 1", [](Row& warning) {
    warning.Next<std::string_view>();
    const int code = warning.Next<int>();
    throw Error(code, "MySQL: " + warning.Next<std::string>());
  });
  return loaded;
}

}  // namespace

void BulkLoad(Connection& db, const Sql& table, const Sql& columns, std::string_view rows) {
  const int64_t sent = CountRows(rows);
  if (sent == 0) return;
  const Sql insert("INSERT INTO ? (?)", table, columns);
  const int64_t stored = sent == 1 || !LoadsQuickly(db) ? Columns(rows).InsertAsText(db, insert)
                         : db.CanExecuteInBulk()        ? Columns(rows).InsertInBulk(db, insert)
                                                        : LoadData(db, table, columns, rows);
  if (stored != sent) throw Error(0, fmt::format("MySQL stored {} of {} rows in {}", stored, sent, table.text()));
}

bool LoadsQuickly(Connection& db) { return db.CanExecuteInBulk() || *db.Scalar<bool>("SELECT @@local_infile + 0"); }

}  // namespace reckon::mysql
