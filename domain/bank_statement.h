#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "domain/subject_finding.h"

namespace reckon {

// A booked entry of the merchant's bank account.
struct BankLine {
  int64_t id = 0;
  // The same in every file and revision that holds the entry.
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

  // As the evidence of a difference.
  Record AsRecord(absl::TimeZone zone) const;
};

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
};

// Each statement that does not open with the balance that the one before it closed with.
std::vector<SubjectFinding> FindBalanceGaps(std::span<const BankStatement> statements, absl::TimeZone zone);

}  // namespace reckon
