#include "store/bank_rereading.h"

#include <fmt/core.h>

#include <map>
#include <tuple>

#include "adapters/mysql/connection.h"
#include "store/differences.h"
#include "store/pool.h"
#include "store/sql/bank_rows.h"
#include "store/sql/batches.h"
#include "store/sql/differences.h"

namespace reckon::store {
namespace {

using mysql::Sql;

Sql Outdated(const std::string& bank, const SourceFile& file, int parser_version) {
  return {"s.bank = ? AND s.file_id = ? AND s.parser_version < ?", bank, file.id, parser_version};
}

// What no version of the parser reads otherwise.
auto OutlineOf(const BookedStatement& booked) {
  const BankStatement& s = booked.statement;
  return std::tuple(s.line, s.number, s.currency, s.opening_minor, s.closing_minor,
                    Pluck(booked.bookings, [](const BankBooking& b) { return b.whole.signed_minor; }));
}

// The entries whose references are now read otherwise.
class Renamings {
 public:
  void Add(const BankLine& before, const BankLine& after) {
    if (before.identity != after.identity) identities_[before.identity] = after.identity;
    if (before.customer_ref == after.customer_ref && before.bank_ref == after.bank_ref) return;
    references_[PlaceOf(before.AsRecord(absl::UTCTimeZone()))] = {after.customer_ref, after.bank_ref};
  }

  void CarryChoices(Connection& db, const std::vector<int>& channel_ids) const {
    std::vector<std::tuple<int, std::string, uint64_t, bool>> moved;
    db.Query(
        {"SELECT channel_id, payout_key, entry_identity, excluded FROM recon_payout_choice WHERE channel_id IN (?)",
         channel_ids},
        [&](mysql::Row& row) {
          auto& [channel_id, payout_key, identity, excluded] = moved.emplace_back();
          row.Read(channel_id, payout_key, identity, excluded);
          if (!identities_.contains(identity)) moved.pop_back();
        });
    // All go before any comes back, since one entry may now have the identity that another had.
    for (const auto& [channel_id, payout_key, identity, excluded] : moved) {
      db.Execute({"DELETE FROM recon_payout_choice WHERE channel_id = ? AND payout_key = ? AND entry_identity = ?",
                  channel_id, payout_key, identity});
    }
    for (const auto& [channel_id, payout_key, identity, excluded] : moved) {
      db.Execute({"INSERT IGNORE INTO recon_payout_choice VALUES (?, ?, ?, ?)", channel_id, payout_key,
                  identities_.at(identity), excluded});
    }
  }

  // Another reading of a reference is no new evidence. The fingerprint is a sum over the records' claims.
  void CarryDecisions(Connection& db, const std::vector<int>& channel_ids) const {
    if (references_.empty()) return;
    const Sql of_payouts(
        "group_id IN (SELECT group_id FROM recon_subject WHERE channel_id IN (?) AND scope = 'settlement')",
        channel_ids);
    for (const Difference& difference : FindDifferences(db, of_payouts)) {
      const Finding& finding = difference.finding;
      uint64_t shift = finding.internal ? ShiftOf(*finding.internal) : 0;
      for (const Record& record : finding.others) shift += ShiftOf(record);
      if (shift == 0) continue;
      db.Execute({"UPDATE recon_diff SET fingerprint = ? WHERE id = ? AND fingerprint = ?", finding.fingerprint + shift,
                  difference.id, finding.fingerprint});
    }
  }

 private:
  using Place = std::tuple<uint32_t, uint32_t, int64_t, std::string, std::string>;

  static Place PlaceOf(const Record& r) {
    return {r.file_id, r.line, r.signed_amount_minor(), r.merchant_ref, r.channel_ref};
  }

  uint64_t ShiftOf(const Record& record) const {
    const auto found = references_.find(PlaceOf(record));
    if (found == references_.end()) return 0;
    Record renamed = record;
    std::tie(renamed.merchant_ref, renamed.channel_ref) = found->second;
    return ClaimOf(View(renamed)) - ClaimOf(View(record));
  }

  std::map<uint64_t, uint64_t> identities_;
  std::map<Place, std::pair<std::string, std::string>> references_;
};

void Replace(Connection& db, const BookedStatement& stored, BookedStatement read, int parser_version,
             Renamings& renamings) {
  const int64_t id = stored.statement.id;
  // The days of a download may be a person's word, which its file does not have.
  if (stored.statement.kind == BankStatementKind::kDownload) read.statement = stored.statement;
  const BankStatement& s = read.statement;
  db.Execute(
      {"UPDATE recon_bank_statement SET parser_version = ?, unread_cause = NULL, first_day = ?, last_day = ?,"
       " opened_on = ? WHERE id = ?",
       parser_version, s.first_day, s.last_day, s.opened_on, id});
  // Two statements may now read alike. One of them is then enough to know the content by.
  db.Execute({"UPDATE IGNORE recon_bank_statement SET content_sha256 = ? WHERE id = ?", ContentOf(read), id});
  Identify(read);
  for (size_t i = 0; i < read.bookings.size(); ++i) {
    read.bookings[i].whole.id = stored.bookings[i].whole.id;
    renamings.Add(stored.bookings[i].whole, read.bookings[i].whole);
  }
  db.Execute({"DELETE FROM recon_bank_entry WHERE statement_id = ?", id});
  AddEntries(db, id, read.bookings);
}

// Without its opening day, a statement could be replaced by one of another period. The last issue of each period
// counts.
void RestoreOtherPeriods(Connection& db, const std::string& bank, const BankStatement& s) {
  const Sql alike("bank = ? AND last_day = ? AND currency = ? AND number = ? AND opening_minor = ?", bank, s.last_day,
                  s.currency, s.number, s.opening_minor);
  if (db.Exists({"SELECT 1 FROM recon_bank_statement WHERE ? AND opened_on IS NULL", alike})) return;
  const auto ids = db.Column<int64_t>(
      {"SELECT MAX(id) FROM recon_bank_statement WHERE ? GROUP BY opened_on HAVING MAX(counts) = 0", alike});
  if (!ids.empty()) db.Execute({"UPDATE recon_bank_statement SET counts = TRUE WHERE id IN (?)", ids});
}

}  // namespace

std::vector<SourceFile> OutdatedBankFiles(Connection& db, const std::string& bank, int parser_version) {
  return FindSourceFiles(db, {"id IN (SELECT file_id FROM recon_bank_statement WHERE bank = ? AND parser_version < ?)",
                              bank, parser_version});
}

bool AwaitsRereading(Connection& db, const std::string& bank, int parser_version) {
  return db.Exists({"SELECT 1 FROM recon_bank_statement WHERE bank = ? AND parser_version < ? AND unread_cause IS NULL",
                    bank, parser_version});
}

void ReplaceBankReading(Connection& db, const std::string& bank, const std::vector<std::string>& channels,
                        const SourceFile& file, const std::vector<BookedStatement>& read, int parser_version,
                        const std::function<void()>& keep_going) {
  std::map<decltype(OutlineOf({})), const BookedStatement*> by_outline;
  for (const BookedStatement& statement : read) by_outline.emplace(OutlineOf(statement), &statement);
  const auto channel_ids = db.Column<int>({"SELECT id FROM recon_channel WHERE name IN (?) ORDER BY name", channels});
  // A check of the payouts that has read the earlier entries must end first, or it would undo what is carried over.
  const NamedLock settling(db, "settle/" + std::ranges::min(channels), keep_going);
  const NamedLock lock(db, BankLockName(bank), keep_going);
  db.Transact([&] {
    Renamings renamings;
    const auto outdated = ReadBookedStatements(db, Outdated(bank, file, parser_version));
    if (outdated.empty()) return;
    for (const BookedStatement& stored : outdated) {
      const auto found = by_outline.find(OutlineOf(stored));
      if (found == by_outline.end()) {
        throw InputRefused(
            fmt::format("{}: line {}: it no longer reads as the stored statement", file.name, stored.statement.line));
      }
      Replace(db, stored, *found->second, parser_version, renamings);
      RestoreOtherPeriods(db, bank, stored.statement);
    }
    renamings.CarryChoices(db, channel_ids);
    renamings.CarryDecisions(db, channel_ids);
    Audit(
        db, channel_ids.empty() ? std::nullopt : std::optional(channel_ids.front()), kSystemActor,
        "read_bank_file_again",
        fmt::format("{} statements of {} from {}, with parser {}", outdated.size(), bank, file.sha256, parser_version));
  });
}

void MarkBankFileUnread(Connection& db, const std::string& bank, const SourceFile& file, int parser_version,
                        const std::string& cause) {
  db.Execute(
      {"UPDATE recon_bank_statement s SET unread_cause = ? WHERE ?", cause, Outdated(bank, file, parser_version)});
}

}  // namespace reckon::store
