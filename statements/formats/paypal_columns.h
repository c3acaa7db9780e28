#pragma once

#include <optional>
#include <string_view>

#include "statements/header.h"
#include "statements/mapping.h"

namespace reckon::statements {

// The columns of PayPal's activity download and monthly statement, in any of the languages that Reckon knows.
struct PaypalColumns {
  static HeaderSearch::Needs Needed();
  static bool AreNamedIn(std::string_view text);

  PaypalColumns(const Header& names, const RowMapping& mapping);

  // What Balance Impact says of the row, if it says anything.
  std::optional<bool> MovesBalance(Cells cells) const;
  // By its status, the row is pending, or was denied or cancelled.
  bool IsUnfinished(Cells cells) const;

  Column date, time, zone, type, event, status, currency, gross, fee, net, balance, impact, id, invoice, bank_reference;
};

}  // namespace reckon::statements
