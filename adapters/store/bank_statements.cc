#include "adapters/store/bank_statements.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include "adapters/files/digest.h"
#include "adapters/mysql/pool.h"

namespace reckon::store {
namespace {

using mysql::Row;
using mysql::Sql;

std::string HeadOf(const BankStatement& s) {
  return fmt::format("{}:{} {} {} {}", s.number.size(), s.number, s.currency.code(), FormatDate(s.last_day),
                     s.opening_minor.value_or(0));
}

std::string ClaimOf(const BankLine& e) {
  return fmt::format("{} {} {} {}:{} {}:{}", FormatDate(e.day), e.currency.code(), e.signed_minor,
                     e.customer_ref.size(), e.customer_ref, e.bank_ref.size(), e.bank_ref);
}

std::string ContentOf(const ReadBankStatement& read) {
  Digest digest(DigestKind::kSha256);
  digest.Update(fmt::format("{} {}", HeadOf(read.statement), read.statement.closing_minor.value_or(0)));
  for (const BankLine& e : read.entries) {
    digest.Update(fmt::format("\n{} {} {} {} {}:{}", ClaimOf(e), e.charges_minor, e.is_reversal, e.is_bank_charge,
                              e.text.size(), e.text));
  }
  return digest.FinishHex();
}

// Only the bank's own reference shows that entries of two statements are one.
void AddEntries(Connection& db, int64_t statement_id, const ReadBankStatement& read) {
  mysql::RowInserter rows(db,
                          "INSERT INTO recon_bank_entry (statement_id, identity, booked_on, currency, amount_minor,"
                          " charges_minor, is_reversal, is_bank_charge, customer_ref, bank_ref, narrative, line_no)");
  absl::flat_hash_map<std::string, int> repeats;
  for (const BankLine& e : read.entries) {
    const std::string claim = ClaimOf(e) + (e.bank_ref.empty() ? HeadOf(read.statement) : "");
    const std::string hex = HexDigest(DigestKind::kSha256, fmt::format("{} {}", repeats[claim]++, claim));
    rows.Add(statement_id, std::stoull(hex.substr(0, 16), nullptr, 16), e.day, e.currency, e.signed_minor,
             e.charges_minor, e.is_reversal, e.is_bank_charge, e.customer_ref, e.bank_ref, e.text, e.line);
  }
  rows.Flush();
}

}  // namespace

BankImportResult StoreBankStatements(Connection& db, const std::string& bank, const SourceFile& file,
                                     const std::vector<ReadBankStatement>& statements) {
  BankImportResult result;
  const mysql::NamedLock lock(db, "bank/" + bank);
  db.Transact([&] {
    result = {};
    std::optional<uint32_t> file_id;
    for (const ReadBankStatement& read : statements) {
      const std::string content = ContentOf(read);
      if (db.Exists({"SELECT 1 FROM recon_bank_statement WHERE bank = ? AND content_sha256 = ?", bank, content})) {
        ++result.unchanged;
        continue;
      }
      if (!file_id) file_id = AddSourceFile(db, Channel(), std::nullopt, file);
      const BankStatement& s = read.statement;
      // The pages of a statement may share its number, but not their opening balance. Without one, nothing shows a
      // re-issue.
      result.replaced +=
          db.Execute({"UPDATE recon_bank_statement SET counts = FALSE WHERE bank = ? AND counts AND last_day = ?"
                      " AND currency = ? AND number = ? AND opening_minor = ? AND file_id <> ?",
                      bank, s.last_day, s.currency, s.number, s.opening_minor, file_id});
      const int64_t id = db.Insert(
          {"INSERT INTO recon_bank_statement (bank, content_sha256, counts, number, currency, first_day, last_day,"
           " opening_minor, closing_minor, file_id, line_no) VALUES (?, ?, TRUE, ?, ?, ?, ?, ?, ?, ?, ?)",
           bank, content, s.number, s.currency, s.first_day, s.last_day, s.opening_minor, s.closing_minor, file_id,
           s.line});
      AddEntries(db, id, read);
      ++result.added;
      result.entries += std::ssize(read.entries);
    }
  });
  return result;
}

std::vector<BankStatement> FindBankStatements(Connection& db, const std::string& bank, const Sql& condition) {
  std::vector<BankStatement> statements;
  db.Query({"SELECT number, currency, first_day, last_day, opening_minor, closing_minor, file_id, line_no"
            " FROM recon_bank_statement s WHERE bank = ? AND counts AND (?) ORDER BY last_day, id",
            bank, condition},
           [&](Row& row) {
             BankStatement& s = statements.emplace_back();
             row.Read(s.number, s.currency, s.first_day, s.last_day, s.opening_minor, s.closing_minor, s.file_id,
                      s.line);
           });
  return statements;
}

std::vector<BankLine> FindBankEntries(Connection& db, const std::string& bank, const Sql& condition) {
  std::vector<BankLine> entries;
  db.Query({"SELECT e.id, e.identity, e.booked_on, e.currency, e.amount_minor, e.charges_minor, e.is_reversal,"
            " e.is_bank_charge, e.customer_ref, e.bank_ref, e.narrative, s.file_id, e.line_no"
            " FROM recon_bank_statement s JOIN recon_bank_entry e ON e.statement_id = s.id"
            " WHERE s.bank = ? AND s.counts AND (?)",
            bank, condition},
           [&](Row& row) {
             BankLine& e = entries.emplace_back();
             row.Read(e.id, e.identity, e.day, e.currency, e.signed_minor, e.charges_minor, e.is_reversal,
                      e.is_bank_charge, e.customer_ref, e.bank_ref, e.text, e.file_id, e.line);
           });
  std::ranges::sort(entries, {}, [](const BankLine& e) { return std::pair(e.day, e.id); });
  absl::flat_hash_set<uint64_t> seen;
  std::erase_if(entries, [&](const BankLine& e) { return !seen.insert(e.identity).second; });
  return entries;
}

std::string NarrativeOf(Connection& db, const Record& entry) {
  return db
      .Scalar<std::string>({"SELECT e.narrative FROM recon_bank_statement s JOIN recon_bank_entry e"
                            " ON e.statement_id = s.id WHERE s.file_id = ? AND e.line_no = ? AND e.booked_on = ?"
                            " AND e.amount_minor = ? AND e.customer_ref = ? AND e.bank_ref = ? ORDER BY e.id LIMIT 1",
                            entry.file_id, entry.line, entry.date, entry.signed_amount_minor(), entry.merchant_ref,
                            entry.channel_ref})
      .value_or("");
}

}  // namespace reckon::store
