#include "store/sql/bank_rows.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "adapters/files/digest.h"
#include "adapters/mysql/connection.h"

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

uint64_t IdentityOf(const std::string& text) {
  return std::stoull(HexDigest(DigestKind::kSha256, text).substr(0, 16), nullptr, 16);
}

struct EntryRow {
  int64_t statement_id = 0;
  uint32_t booking_no = 0;
  uint32_t part_no = 0;
  BankLine entry;
};

// In the order of their statement.
std::vector<EntryRow> ReadEntries(Connection& db, const Sql& condition) {
  std::vector<EntryRow> rows;
  db.Query({"SELECT s.id, e.booking_no, e.part_no, e.id, e.identity, e.booked_on, e.currency, e.amount_minor,"
            " e.charges_minor, e.is_reversal, e.is_bank_charge, e.customer_ref, e.bank_ref, e.narrative, s.file_id,"
            " e.line_no, e.was_collected, COALESCE(e.parties, '') FROM recon_bank_statement s"
            " JOIN recon_bank_entry e ON e.statement_id = s.id WHERE ?",
            condition},
           [&](Row& row) {
             auto& [statement_id, booking_no, part_no, e] = rows.emplace_back();
             row.Read(statement_id, booking_no, part_no, e.id, e.identity, e.day, e.currency, e.signed_minor,
                      e.charges_minor, e.is_reversal, e.is_bank_charge, e.customer_ref, e.bank_ref, e.text, e.file_id,
                      e.line, e.origin.was_collected, e.origin.parties);
           });
  std::ranges::sort(rows, {},
                    [](const EntryRow& r) { return std::tuple(r.statement_id, r.booking_no, r.part_no, r.entry.id); });
  return rows;
}

}  // namespace

std::string ContentOf(const BookedStatement& read) {
  Digest digest(DigestKind::kSha256);
  digest.Update(fmt::format("{} {}", HeadOf(read.statement), read.statement.closing_minor.value_or(0)));
  if (const BankStatement& s = read.statement; !s.is_final()) {
    digest.Update(fmt::format(" {} {} {} {}", Name(s.kind), s.format, FormatDate(s.first_day),
                              s.complete_to ? FormatDate(*s.complete_to) : ""));
  }
  const auto add = [&](std::string_view mark, const BankLine& e) {
    digest.Update(fmt::format("\n{}{} {} {} {} {}:{}", mark, ClaimOf(e), e.charges_minor, e.is_reversal,
                              e.is_bank_charge, e.text.size(), e.text));
  };
  for (const BankBooking& booking : read.bookings) {
    add("", booking.whole);
    for (const BankLine& part : booking.parts) add("part ", part);
  }
  return digest.FinishHex();
}

// Without the bank's own reference, an entry is known only within its statement.
void Identify(BookedStatement& read) {
  absl::flat_hash_map<std::string, int> repeats;
  for (auto& [whole, parts] : read.bookings) {
    std::string claim = ClaimOf(whole) + (whole.bank_ref.empty() ? HeadOf(read.statement) : "");
    // A day's reports may all have the same number, and downloads have none.
    if (whole.bank_ref.empty() && !read.statement.is_final()) claim += " " + whole.text;
    whole.identity = IdentityOf(fmt::format("{} {}", repeats[claim]++, claim));
    for (BankLine& part : parts) {
      const std::string of_part = fmt::format("part of {} {}", whole.identity, ClaimOf(part));
      part.identity = IdentityOf(fmt::format("{} {}", repeats[of_part]++, of_part));
    }
  }
}

void AddEntries(Connection& db, int64_t statement_id, const std::vector<BankBooking>& bookings) {
  mysql::RowInserter rows(db,
                          "INSERT INTO recon_bank_entry (id, statement_id, booking_no, part_no, identity, booked_on,"
                          " currency, amount_minor, charges_minor, is_reversal, is_bank_charge, customer_ref, bank_ref,"
                          " narrative, line_no, was_collected, parties)");
  const auto add = [&](size_t booking_no, size_t part_no, const BankLine& e) {
    rows.Add(e.id != 0 ? std::optional(e.id) : std::nullopt, statement_id, booking_no, part_no, e.identity, e.day,
             e.currency, e.signed_minor, e.charges_minor, e.is_reversal, e.is_bank_charge, e.customer_ref, e.bank_ref,
             e.text, e.line, e.origin.was_collected, e.origin.parties);
  };
  for (size_t b = 0; b < bookings.size(); ++b) {
    add(b + 1, 0, bookings[b].whole);
    for (size_t p = 0; p < bookings[b].parts.size(); ++p) add(b + 1, p + 1, bookings[b].parts[p]);
  }
  rows.Flush();
}

std::vector<BankStatement> ReadStatementRows(Connection& db, const Sql& condition) {
  std::vector<BankStatement> statements;
  db.Query({"SELECT number, currency, first_day, last_day, opening_minor, closing_minor, file_id, line_no, opened_on,"
            " id, unread_cause, kind, format, complete_to FROM recon_bank_statement s WHERE ? ORDER BY last_day, id",
            condition},
           [&](Row& row) {
             BankStatement& s = statements.emplace_back();
             row.Read(s.number, s.currency, s.first_day, s.last_day, s.opening_minor, s.closing_minor, s.file_id,
                      s.line, s.opened_on, s.id, s.unread_cause, s.kind, s.format, s.complete_to);
           });
  return statements;
}

std::vector<BookedStatement> ReadBookedStatements(Connection& db, const Sql& condition) {
  std::vector<BookedStatement> statements;
  absl::flat_hash_map<int64_t, size_t> places;
  for (BankStatement& statement : ReadStatementRows(db, condition)) {
    places[statement.id] = statements.size();
    statements.push_back({std::move(statement)});
  }
  for (EntryRow& row : ReadEntries(db, condition)) {
    std::vector<BankBooking>& bookings = statements[places.at(row.statement_id)].bookings;
    if (row.part_no == 0) {
      bookings.push_back({std::move(row.entry)});
    } else {
      bookings.back().parts.push_back(std::move(row.entry));
    }
  }
  return statements;
}

std::vector<BankLine> ReadEntryRows(Connection& db, const Sql& condition) {
  std::vector<BankLine> entries;
  for (EntryRow& row : ReadEntries(db, condition)) entries.push_back(std::move(row.entry));
  std::ranges::stable_sort(entries, {}, &BankLine::day);
  return entries;
}

}  // namespace reckon::store
