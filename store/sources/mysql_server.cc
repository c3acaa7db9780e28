#include "store/server.h"
#include "store/sources/server.h"
#include "store/sql/sources.h"

namespace reckon::store {
namespace {

using mysql::Sql;

Sql SelectList(const FeedColumns& columns) {
  Sql list("?, ?", Quoted(columns.changed), Quoted(columns.key));
  for (const SourceColumn& column : columns.values) {
    if (column.holds_instants()) {
      list.Add(", CONCAT(?, 'Z')", Quoted(column));
    } else if (column.type.starts_with("bit")) {
      list.Add(", ? + 0", Quoted(column));
    } else {
      // As text from the server, so that the client library converts no number.
      list.Add(", CONCAT(?)", Quoted(column));
    }
  }
  return list;
}

// Gives what follows WHERE for each kind of filter.
struct Selection {
  const FeedColumns& columns;

  Sql operator()(const PageOfChanges& page) const {
    const Sql changed = Quoted(columns.changed);
    const Sql key = Quoted(columns.key);
    Sql condition("? >= ?", changed, LiteralFor(columns.changed, page.from));
    if (page.after) {
      const Sql last_change = LiteralFor(columns.changed, page.after->changed);
      const Sql last_key = LiteralFor(columns.key, page.after->key.value_or(""));
      condition = {"? > ? OR (? = ? AND ? > ?)", changed, last_change, changed, last_change, key, last_key};
    }
    return {"? ORDER BY ?, ? LIMIT ?", condition, changed, key, page.most_rows};
  }

  Sql operator()(const ChangedSince& since) const { return {"? >= ?", Quoted(columns.changed), since.from}; }

  Sql operator()(const TimeBetweenOrNull& range) const {
    return {"? BETWEEN ? AND ? OR ? IS NULL", Quoted(range.column), range.first, range.last, Quoted(range.column)};
  }

  Sql operator()(const NumberBetweenOrNull& range) const {
    return {"? BETWEEN ? AND ? OR ? IS NULL", Quoted(range.column), range.first, range.last, Quoted(range.column)};
  }

  Sql operator()(const ValueAmong& among) const {
    const auto literals =
        Pluck(among.values, [&](const std::string& value) { return LiteralFor(among.column, value); });
    return {"? IN (?)", Quoted(among.column), literals};
  }
};

class MysqlServer : public SourceServer {
 public:
  explicit MysqlServer(const mysql::Settings& settings) : db_(Connect(settings)) { ForbidWrites(*db_); }

  bool IsAlive() override { return store::IsAlive(*db_); }
  Instant Now() override { return store::Now(*db_); }
  SourceTable Describe(const std::string& name) override { return {*db_, name}; }
  bool LooksLikeReplica(const SourceTable&) override { return IsSetToReadOnly(*db_); }

  std::optional<std::string> ExtremeTime(const SourceTable& table, const SourceColumn& column,
                                         Extreme extreme) override {
    const Sql function = extreme == Extreme::kLowest ? Sql("MIN") : Sql("MAX");
    return db_->Scalar<std::string>({"SELECT ?(?) FROM ?", function, Quoted(column), QuotedTable(table.name())});
  }

  bool HasBlankTimes(const SourceTable& table, const SourceColumn& column) override {
    const Sql name = Quoted(column);
    return db_->Exists({"SELECT 1 FROM ? WHERE ? IS NULL OR ? < '1971-01-01'", QuotedTable(table.name()), name, name});
  }

  void ForEachRow(const SourceTable& table, const FeedColumns& columns, const FeedRowFilter& filter,
                  const std::function<void(const FeedRow&)>& visit) override {
    const Sql selection = std::visit(Selection{columns}, filter);
    std::vector<std::string_view> texts;
    db_->Query({"SELECT ? FROM ? WHERE ?", SelectList(columns), QuotedTable(table.name()), selection},
               [&](mysql::Row& cells) {
                 std::string_view changed;
                 std::string_view key;
                 cells.Read(changed, key);
                 visit({.changed = changed, .key = key, .values = TextsOf(cells, texts)});
               });
  }

 private:
  OwnedConnection db_;
};

}  // namespace

std::unique_ptr<SourceServer> ConnectToSource(const mysql::Settings& settings) {
  return std::make_unique<MysqlServer>(settings);
}

}  // namespace reckon::store
