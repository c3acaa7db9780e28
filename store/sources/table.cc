#include "store/sources/table.h"

#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include "domain/errors.h"
#include "store/sql/sources.h"

namespace reckon::store {
namespace {

using mysql::Sql;

SourceColumn::Times TimesIn(std::string_view type) {
  using enum SourceColumn::Times;
  if (type.starts_with("timestamp")) return kInstants;
  if (type.starts_with("datetime")) return kLocal;
  return type.starts_with("date") ? kDates : kNone;
}

}  // namespace

Sql QuotedTable(std::string_view name) {
  const size_t dot = name.find('.');
  if (dot == std::string_view::npos) return Sql::Identifier(name);
  return {"?.?", Sql::Identifier(name.substr(0, dot)), Sql::Identifier(name.substr(dot + 1))};
}

Sql Quoted(const SourceColumn& column) { return Sql::Identifier(column.name); }

Sql LiteralFor(const SourceColumn& column, const std::string& value) {
  const std::string& type = column.type;
  const bool numeric = absl::StrContains(type.substr(0, type.find('(')), "int") || type.starts_with("decimal");
  // As text, a long number would be compared as a double.
  if (numeric && !value.empty() && value.find_first_not_of("-.0123456789") == std::string::npos) {
    return Sql::Trusted(value);
  }
  if (absl::StrContains(type, "binary")) return {"?", value};
  return Sql::Trusted(fmt::format("_utf8mb4 X'{}'", absl::BytesToHexString(value)));
}

SourceTable::SourceTable(Connection& db, std::string name) : name_(std::move(name)) {
  db.Query({"SHOW COLUMNS FROM ?", QuotedTable(name_)}, [&](mysql::Row& row) {
    SourceColumn& column = columns_.emplace_back();
    std::string nullable;
    std::string key;
    row.Read(column.name, column.type, nullable, key);
    column.times = TimesIn(column.type);
    column.in_primary_key = key == "PRI";
  });
}

const SourceColumn& SourceTable::Column(const std::string& name) const {
  if (const auto exact = std::ranges::find(columns_, name, &SourceColumn::name); exact != columns_.end()) return *exact;
  for (const SourceColumn& column : columns_) {
    if (absl::EqualsIgnoreCase(column.name, name)) return column;
  }
  throw UsageError(fmt::format("the table {} has no column {}", name_, name));
}

}  // namespace reckon::store
