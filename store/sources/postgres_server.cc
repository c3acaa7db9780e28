#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <set>

#include "adapters/postgres/connection.h"
#include "domain/errors.h"
#include "store/sources/server.h"

namespace reckon::store {
namespace {

using postgres::Query;
using postgres::QuotedName;

// A domain counts as the type that it is made from.
constexpr const char* kColumnsOfTable = R"(
  WITH RECURSIVE typed AS (
    SELECT attnum, attname, atttypid AS type FROM pg_catalog.pg_attribute
    WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped
    UNION ALL
    SELECT attnum, attname, typbasetype FROM typed JOIN pg_catalog.pg_type t ON t.oid = type AND typtype = 'd')
  SELECT attname, format_type(type, NULL), EXISTS (
    SELECT FROM pg_catalog.pg_constraint WHERE conrelid = $1::regclass AND contype = 'p' AND attnum = ANY (conkey))
  FROM typed JOIN pg_catalog.pg_type t ON t.oid = type AND typtype <> 'd' ORDER BY attnum)";

SourceColumn::Times TimesIn(std::string_view type) {
  using enum SourceColumn::Times;
  if (type == "timestamp with time zone") return kInstants;
  if (type == "timestamp without time zone") return kLocal;
  return type == "date" ? kDates : kNone;
}

bool HoldsNumbers(const SourceColumn& column) {
  static const std::set<std::string> kTypes = {"integer", "bigint", "numeric", "double precision"};
  return kTypes.contains(column.type);
}

// What a name in the settings may mean in SQL, the likeliest first.
std::vector<std::string> SpellingsOf(const std::string& name) {
  if (name.find('"') != std::string::npos) return {name};
  const size_t dot = name.find('.');
  const std::string exact = dot == std::string::npos
                                ? QuotedName(name)
                                : QuotedName(name.substr(0, dot)) + "." + QuotedName(name.substr(dot + 1));
  return {exact, absl::AsciiStrToLower(exact)};
}

std::string SelectList(const FeedColumns& columns) {
  std::string list = QuotedName(columns.changed.name) + ", " + QuotedName(columns.key.name);
  for (const SourceColumn& column : columns.values) {
    // As a number, money loses the symbol and marks of lc_monetary. As text, char(n) loses its padding.
    list += fmt::format(", {}{}::text", QuotedName(column.name), column.type == "money" ? "::numeric" : "");
  }
  return list;
}

// Gives the text of the query for each kind of filter, and binds its values.
struct Selection {
  const SourceTable& table;
  const FeedColumns& columns;
  Query& query;

  std::string Where(const std::string& condition) const {
    return fmt::format("SELECT {} FROM {} WHERE {}", SelectList(columns), table.name(), condition);
  }

  // The server alone orders the keys, by their own type and collation. One that is not a primary key may come twice,
  // so a page takes its ties along. It may also be NULL, which sorts last and is not greater than anything.
  std::string operator()(const PageOfChanges& page) const {
    const std::string first_rows = fmt::format(" ORDER BY 1, 2 FETCH FIRST {} ROWS WITH TIES", page.most_rows);
    if (!page.after) return (*this)(ChangedSince{page.from}) + first_rows;
    const std::string changed = QuotedName(columns.changed.name);
    const std::string last_change = query.Bind(page.after->changed);
    if (!page.after->key) return Where(fmt::format("{} > {}", changed, last_change)) + first_rows;
    const std::string key = QuotedName(columns.key.name);
    const std::string later =
        Where(fmt::format("({}, {}) > ({}, {})", changed, key, last_change, query.Bind(*page.after->key)));
    if (columns.key.in_primary_key) return later + first_rows;
    const std::string without_key = Where(fmt::format("{} = {} AND {} IS NULL", changed, last_change, key));
    return fmt::format("({0}{2}) UNION ALL ({1}){2}", later, without_key, first_rows);
  }

  std::string operator()(const ChangedSince& since) const {
    return Where(fmt::format("{} >= {}", QuotedName(columns.changed.name), query.Bind(since.from)));
  }

  std::string operator()(const TimeBetweenOrNull& range) const {
    return Where(fmt::format("{0} BETWEEN {1} AND {2} OR {0} IS NULL OR {0} IN ('-infinity', 'infinity')",
                             QuotedName(range.column.name), query.Bind(FormatInstant(range.first)),
                             query.Bind(FormatInstant(range.last))));
  }

  std::string operator()(const NumberBetweenOrNull& range) const {
    if (!HoldsNumbers(range.column)) return Where("TRUE");
    return Where(fmt::format("{0} BETWEEN {1}::bigint AND {2}::bigint OR {0} IS NULL", QuotedName(range.column.name),
                             query.Bind(std::to_string(range.first)), query.Bind(std::to_string(range.last))));
  }

  std::string operator()(const ValueAmong& among) const {
    const auto places = Pluck(among.values, [&](const std::string& value) { return query.Bind(value); });
    return Where(fmt::format("{} IN ({})", QuotedName(among.column.name), absl::StrJoin(places, ", ")));
  }
};

// The name of each table that it describes is quoted by the server, and so is fit for a query.
class PostgresServer : public SourceServer {
 public:
  PostgresServer(const postgres::Settings& settings, std::function<void()> keep_going)
      : db_(settings, std::move(keep_going)) {}

  bool IsAlive() override { return db_.IsAlive(); }

  Instant Now() override {
    return FromUnixMillis(std::stoll(db_.Scalar({"SELECT floor(extract(epoch FROM now()) * 1000)::bigint"}).value()));
  }

  SourceTable Describe(const std::string& name) override {
    const std::string table = Find(name);
    if (Holds({"SELECT relkind = 'm' FROM pg_catalog.pg_class WHERE oid = $1::regclass", {table}})) {
      throw UsageError(fmt::format("{} is a materialized view, which may lag by any time; read its table", name));
    }
    std::vector<SourceColumn> columns;
    db_.ForEachRow({kColumnsOfTable, {table}}, [&](postgres::Row row) {
      columns.push_back({.name = std::string(row[0].value()),
                         .type = std::string(row[1].value()),
                         .times = TimesIn(row[1].value()),
                         .in_primary_key = row[2] == "t"});
    });
    return {table, std::move(columns)};
  }

  bool LooksLikeReplica(const SourceTable& table) override {
    return Holds({"SELECT pg_is_in_recovery() OR $1::regclass IN (SELECT srrelid FROM pg_catalog.pg_subscription_rel)",
                  {table.name()}});
  }

  std::optional<std::string> ExtremeTime(const SourceTable& table, const SourceColumn& column,
                                         Extreme extreme) override {
    return db_.Scalar({fmt::format("SELECT {}({})::timestamp FROM {}", extreme == Extreme::kLowest ? "min" : "max",
                                   QuotedName(column.name), table.name())});
  }

  // Three questions, each of which the column's index answers at once whatever the statistics say.
  bool HasBlankTimes(const SourceTable& table, const SourceColumn& column) override {
    return Holds(
        {fmt::format("SELECT min({0}) < '1971-01-01' OR max({0}) = 'infinity' OR "
                     "(SELECT {0} IS NULL FROM {1} ORDER BY {0} DESC LIMIT 1) FROM {1}",
                     QuotedName(column.name), table.name())});
  }

  void ForEachRow(const SourceTable& table, const FeedColumns& columns, const FeedRowFilter& filter,
                  const std::function<void(const FeedRow&)>& visit) override {
    Query query;
    query.text = std::visit(Selection{table, columns, query}, filter);
    std::vector<std::string_view> texts;
    db_.ForEachRow(query, [&](postgres::Row row) {
      texts.clear();
      for (const postgres::Cell& cell : row.subspan(2)) texts.push_back(cell.value_or(""));
      visit({.changed = row[0].value_or(""), .key = row[1], .values = texts});
    });
  }

 private:
  bool Holds(const Query& question) { return db_.Scalar(question) == "t"; }

  std::string Find(const std::string& name) {
    for (const std::string& spelling : SpellingsOf(name)) {
      if (const auto found = db_.Scalar({"SELECT to_regclass($1)", {spelling}})) return *found;
    }
    throw UsageError(fmt::format("there is no table or view {}; one in another schema is named schema.table", name));
  }

  postgres::Connection db_;
};

}  // namespace

std::unique_ptr<SourceServer> ConnectToSource(const postgres::Settings& settings, std::function<void()> keep_going) {
  return std::make_unique<PostgresServer>(settings, std::move(keep_going));
}

}  // namespace reckon::store
