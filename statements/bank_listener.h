#pragma once

#include <optional>
#include <string_view>

#include "domain/bank_statement.h"

namespace reckon::statements {

// Hears each statement of a bank's file: its bookings, and then the statement itself.
class BankListener {
 public:
  virtual ~BankListener() = default;
  virtual void OnBooking(std::string_view /*account*/, BankBooking&& /*booking*/) {}
  virtual void OnStatement(std::string_view /*account*/, const BankStatement& /*statement*/) {}
  // In place of a statement, for a download that has neither an entry nor a day.
  virtual void OnEmptyDownload(std::string_view /*account*/) {}
};

}  // namespace reckon::statements
