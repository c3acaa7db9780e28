#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "statements/formats/bank_entry.h"

namespace reckon::statements {

inline constexpr size_t kSwiftDateSize = 6;

// Both remove what they return from `text`.
std::string_view TakeFront(std::string_view& text, size_t size);
int64_t TakeAmount(std::string_view& text, Currency currency);

// What MT940 and MT942 share: the envelope, the account, and entries (:61:) with their details (:86:).
class SwiftParser : public Parser {
 public:
  SwiftParser(Reading& reading, const Format& format) : Parser(reading), account_(reading, format), format_(format) {}

 protected:
  // Calls ReadField with the first line of each field.
  void ReadFields(ByteSource& bytes);
  virtual void ReadField(std::string_view tag, std::string_view text) = 0;

  void OpenAccount() { account_.Open(account_number_, statement_number_); }
  // Ends the entry before it. The new one takes the lines that follow, until EndEntry.
  const BankEntry& BeginEntry(std::string_view text, Currency currency);
  void EndEntry();

  BankAccount account_;
  // With its page, as in "12/2".
  std::string statement_number_;
  // A "{4:" has not yet met its "-}".
  bool in_envelope_ = false;

 private:
  Instant TakeDates(std::string_view& text);
  void ReadDetails();

  const Format& format_;
  std::string account_number_;
  std::optional<BankEntry> entry_;
  // Of that entry: the customer's reference as written, the second line of :61:, and :86:.
  std::string reference_;
  std::string supplement_;
  std::string details_;
};

}  // namespace reckon::statements
