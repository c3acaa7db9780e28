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

Amounts UsedWithin(Connection& db, const std::string& person, Allowance allowance, Duration last) {
  Amounts amounts_minor;
  db.Query({"SELECT currency, SUM(amount_minor) FROM recon_write_off WHERE person = ? AND allowance = ? AND at > ?"
            " GROUP BY currency",
            KeyOf(person), allowance, db.Now() - last},
           [&](mysql::Row& row) {
             const auto currency = row.Next<Currency>();
             row.Read(amounts_minor[currency]);
           });
  return amounts_minor;
}

void LockAllowances(Connection& db, const std::string& person) {
  db.Execute({"INSERT INTO recon_write_off_lock VALUES (?) ON DUPLICATE KEY UPDATE person = person", KeyOf(person)});
}

void UseAllowance(Connection& db, const std::string& person, Allowance allowance, const Amounts& amounts_minor) {
  for (const auto& [currency, minor] : amounts_minor) {
    if (minor == 0) continue;
    db.Execute({"INSERT INTO recon_write_off (person, allowance, currency, amount_minor) VALUES (?, ?, ?, ?)",
                KeyOf(person), allowance, currency, minor});
  }
}

}  // namespace reckon::store
