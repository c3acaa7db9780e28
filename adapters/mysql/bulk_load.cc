#include "adapters/mysql/bulk_load.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "adapters/system/file_descriptor.h"

namespace reckon::mysql {
namespace {

int64_t LoadData(Connection& db, const Sql& table, const Sql& columns, std::string_view rows) {
  const FileDescriptor memory(memfd_create("rows", MFD_CLOEXEC));
  if (!memory || write(memory.get(), rows.data(), rows.size()) != std::ssize(rows)) ThrowSystemError("buffering rows");
  const int64_t loaded = db.Execute(
      {"LOAD DATA LOCAL INFILE '/proc/self/fd/?' INTO TABLE ? CHARACTER SET binary (?)", memory.get(), table, columns});
  // LOAD DATA LOCAL turns errors into warnings, and goes on with a changed or dropped row.
  db.Query("SHOW WARNINGS LIMIT 1", [](Row& warning) {
    warning.Next<std::string_view>();
    const int code = warning.Next<int>();
    throw Error(code, "MySQL: " + warning.Next<std::string>());
  });
  return loaded;
}

// For servers with local_infile off. A string literal has the same escapes as a bulk cell, and one more.
int64_t InsertRows(Connection& db, const Sql& table, const Sql& columns, std::string_view rows) {
  std::string values = "(";
  while (!rows.empty()) {
    const size_t end = rows.find_first_of("\t\n");
    const auto cell = rows.substr(0, end);
    if (cell == "\\N") {
      values += "NULL";
    } else {
      values += "_binary'";
      for (const char c : cell) values.append(c == '\'' ? 2 : 1, c);
      values += '\'';
    }
    values += rows[end] == '\t' ? "," : "),(";
    rows.remove_prefix(end + 1);
  }
  values.resize(values.size() - 2);
  return db.Execute({"INSERT INTO ? (?) VALUES ?", table, columns, Sql::Trusted(values)});
}

}  // namespace

void BulkRows::Append(std::string_view bytes) {
  const auto plain = [](char c) { return c != '\\' && static_cast<unsigned char>(c) >= ' '; };
  if (std::ranges::all_of(bytes, plain)) {
    text_ += bytes;
    return;
  }
  for (const char c : bytes) {
    switch (c) {
      case '\\': text_ += "\\\\"; break;
      case '\t': text_ += "\\t"; break;
      case '\n': text_ += "\\n"; break;
      case '\0': text_ += "\\0"; break;
      default: text_ += c;
    }
  }
}

void BulkRows::Append(ReconDate date) {
  if (date != last_date_) last_date_text_ = FormatDate(last_date_.emplace(date));
  text_ += last_date_text_;
}

void BulkLoad(Connection& db, const Sql& table, const Sql& columns, std::string_view rows) {
  if (rows.empty()) return;
  const bool can_load = *db.Scalar<bool>("SELECT @@local_infile + 0");
  const int64_t stored = (can_load ? LoadData : InsertRows)(db, table, columns, rows);
  const int64_t sent = std::ranges::count(rows, '\n');
  if (stored != sent) throw Error(0, fmt::format("MySQL stored {} of {} rows in {}", stored, sent, table.text()));
}

}  // namespace reckon::mysql
