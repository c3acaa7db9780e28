#pragma once

#include "statements/mapped_table.h"

namespace reckon::statements {

// Tells the bookings of a bank's table from its balances, its comments, and pending entries that have no date yet.
RowRole RoleOfBankRow(Cells cells, const Header& header, const RowMapper& mapper, const RowMapping& mapping);

}  // namespace reckon::statements
