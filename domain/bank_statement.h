#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "domain/subject_finding.h"

namespace reckon {

// What a return says of the money that it sends back.
struct ReturnOrigin {
  // It was a direct debit, a cheque or a card payment. A payout is none of these.
  bool was_collected = false;
  // The names of its parties, one on each line.
  std::string parties;
};

// How the first file that had an entry gave it.
struct FirstListing {
  int64_t id = 0;
  ReconDate day;
  std::string customer_ref;
  std::string bank_ref;
  uint32_t file_id = 0;
  uint32_t line = 0;
};

// A booked entry of the merchant's bank account, or one payment of a booking of several.
struct BankLine {
  int64_t id = 0;
  // The same in every file and issue of its statement.
  uint64_t identity = 0;
  ReconDate day;
  Currency currency;
  // Money in is positive.
  int64_t signed_minor = 0;
  // The fees and tax that the bank states with it.
  int64_t charges_minor = 0;
  bool is_reversal = false;
  bool is_bank_charge = false;
  std::string customer_ref;
  std::string bank_ref;
  // The payer's name, and all that the payer or the bank wrote.
  std::string text;
  uint32_t file_id = 0;
  uint32_t line = 0;
  // The id of the booking, if this is one of its parts.
  std::optional<int64_t> part_of;
  // The identities that overlapping statements give it.
  std::vector<uint64_t> aliases;
  ReturnOrigin origin;
  // Set if an interim report or a download had it earlier. That stays the evidence, so that decisions on it stand.
  std::shared_ptr<const FirstListing> first_listing;

  // As the evidence of a difference.
  Record AsRecord(absl::TimeZone zone) const;
};

// An entry as the bank booked it. Its parts, if it has any, sum to it.
struct BankBooking {
  BankLine whole;
  std::vector<BankLine> parts;
};

// The bookings of one day, summed.
struct BankDay {
  int64_t net_minor = 0;
  int64_t turnover_minor = 0;
  // Equal for the same amounts in any order.
  uint64_t digest = 0;

  static BankDay Of(int64_t signed_minor);
  BankDay& operator+=(const BankDay& other);
  bool operator==(const BankDay&) const = default;
};

// What a bank's file vouches for, from most to least.
enum class BankStatementKind : uint8_t {
  // The bank's last word on its days.
  kFinal,
  // The entries of some days, as someone chose them, with no balances to check them by.
  kDownload,
  // Some entries of a day that has not ended.
  kInterim,
};
constexpr auto NamesOf(BankStatementKind) { return Names("FINAL", "DOWNLOAD", "INTERIM"); }

// One statement, or one page of a long one.
struct BankStatement {
  std::string number;
  Currency currency;
  ReconDate first_day;
  ReconDate last_day;
  // BAI2 may leave them out.
  std::optional<int64_t> opening_minor;
  std::optional<int64_t> closing_minor;
  uint32_t file_id = 0;
  uint32_t line = 0;
  // The day that the bank gives the opening balance. Often it is the last day of the statement before.
  std::optional<ReconDate> opened_on;
  int64_t id = 0;
  // Why it is still as an earlier version of the parser read it.
  std::string unread_cause;
  BankStatementKind kind = BankStatementKind::kFinal;
  // Of an interim report: its format. Reports of one format word an entry alike.
  std::string format;
  // Of a download: it has all entries from its first day to this one.
  std::optional<ReconDate> complete_to;

  // AccountOf fills in these two.
  std::map<ReconDate, BankDay> days;
  // Its entries that do not count, because a file that vouches for more has their whole day without them.
  std::vector<BankLine> unconfirmed;

  bool is_final() const { return kind == BankStatementKind::kFinal; }
  // The last day for which it vouches, if any.
  std::optional<ReconDate> CompleteTo() const { return is_final() ? last_day : complete_to; }
};

struct BookedStatement {
  BankStatement statement;
  std::vector<BankBooking> bookings;
};

// Where the files fail to prove the account: one is missing, two disagree on a day, or one could not be read.
std::vector<SubjectFinding> FindBalanceGaps(std::span<const BankStatement> statements, absl::TimeZone zone);

}  // namespace reckon
