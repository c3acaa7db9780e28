#include "store/write_offs.h"

#include <absl/strings/ascii.h>

#include "adapters/mysql/connection.h"

namespace reckon::store {
namespace {

// The server knows the small letters of every script.
mysql::Sql KeyOf(const std::string& person) {
  return {"CAST(LOWER(CONVERT(? USING utf8mb4)) AS BINARY)", std::string(absl::StripAsciiWhitespace(person))};
}

}  // namespace

Amounts WrittenOffWithin(Connection& db, const std::string& person, Duration last) {
  Amounts amounts_minor;
  db.Query({"SELECT currency, SUM(amount_minor) FROM recon_write_off WHERE person = ? AND at > ? GROUP BY currency",
            KeyOf(person), db.Now() - last},
           [&](mysql::Row& row) {
             const auto currency = row.Next<Currency>();
             row.Read(amounts_minor[currency]);
           });
  return amounts_minor;
}

void LockWriteOffs(Connection& db, const std::string& person) {
  db.Execute({"INSERT INTO recon_write_off_lock VALUES (?) ON DUPLICATE KEY UPDATE person = person", KeyOf(person)});
}

void AddWriteOff(Connection& db, const std::string& person, const Amounts& amounts_minor) {
  mysql::RowInserter rows(db, "INSERT INTO recon_write_off (person, currency, amount_minor)");
  for (const auto& [currency, minor] : amounts_minor) {
    if (minor > 0) rows.Add(KeyOf(person), currency, minor);
  }
  rows.Flush();
}

}  // namespace reckon::store
