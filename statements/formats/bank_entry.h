#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "domain/bank_statement.h"
#include "statements/parser.h"

namespace reckon::statements {

// Banks book by the day, and some days after the merchant's instruction.
inline constexpr Duration kBankCutoffWindow = std::chrono::days(4);

// One number serves all bank formats, because an account's stored statements may be of several.
inline constexpr int kBankParserVersion = 2;

// A proof bundle is checked under the parser version that it was closed with. Version 1 knew no parts, no fees and
// few returns.
inline bool ReadsAsFirstVersion(const Reading& reading) { return reading.result().format->parser_version == 1; }

// What a bank says of an entry besides the amount that it booked.
struct StatedFigures {
  // Without those that it bills apart. A rebate is negative.
  int64_t charges_minor = 0;
  int64_t tax_minor = 0;
  bool said_to_be_included = false;
  // The amount as it was instructed, converted or sent, without a sign.
  std::vector<int64_t> originals_minor;
};

// Adds words to an entry's text, of which only the start is kept.
void AddToText(std::string& text, std::string_view words);

// A line of a bank statement, in whatever format.
struct BankEntry {
  uint32_t line = 0;
  Currency currency;
  // Money in is positive.
  int64_t signed_minor = 0;
  bool is_reversal = false;
  bool is_bank_charge = false;
  Status status = Status::kSuccess;
  Instant booked_at;
  std::string customer_ref;
  std::string bank_ref;
  StatedFigures stated;
  std::string text;
  // Who paid it, or was paid.
  std::string party;
  // What the payer wrote, where the format tells it from the rest of `text`. Rules read it.
  std::optional<std::string> purpose;
  // The payments of a booking of several. They sum to it.
  std::vector<BankEntry> parts;
  ReturnOrigin origin;

  void Note(std::string_view words) { AddToText(text, words); }
};

struct BankBalance {
  int64_t minor = 0;
  std::optional<ReconDate> day;
};

// Whether a reference is blank, or one of the words that banks write for none.
bool IsNoReference(std::string_view reference);

// Turns entries into records: money in is a payment and money out a payout.
class BankAccount {
 public:
  explicit BankAccount(Reading& reading, BankStatementKind kind = BankStatementKind::kFinal)
      : reading_(reading), kind_(kind) {}
  // For a format that may be an interim one.
  BankAccount(Reading& reading, const Format& format);

  // Starts a statement, and checks that it is of the configured account.
  void Open(std::string_view account, std::string_view statement);
  void Emit(const BankEntry& entry);
  // Ends the statement. `day` is for one that has neither a dated balance nor an entry.
  void Close(Currency currency, std::optional<BankBalance> opening, std::optional<BankBalance> closing,
             std::optional<ReconDate> day = std::nullopt);
  // Ends a download, which may say from which day it is and up to which day it is complete.
  void CloseDownload(Currency currency, std::optional<ReconDate> from, std::optional<ReconDate> complete_to);

 private:
  void EmitRecord(const BankEntry& entry, std::string_view stand_in);
  BankLine LineOf(const BankEntry& entry) const;
  BankStatement StatementOf(Currency currency, const std::set<ReconDate>& days) const;

  Reading& reading_;
  BankStatementKind kind_;
  std::string interim_format_;
  std::string account_;
  std::string statement_;
  int64_t entries_ = 0;
  uint32_t line_ = 0;
  std::set<ReconDate> booking_days_;
};

// YYMMDD. A day past the month's end, which banks write for interest, is its last.
WrittenTime ReadBankDate(std::string_view name, std::string_view text);

}  // namespace reckon::statements
