#pragma once

#include <optional>

#include "domain/balances.h"
#include "statements/format.h"

namespace reckon::statements {

// The columns of a file of accounts, or of a ledger.
std::vector<std::string> BalanceColumns(BalanceFile file);

// Of `options` it takes the encoding, zone, decimal mark and time format. An entry's time is read only if it must lie
// `within` a span. A fault is thrown as InputRefused, "line N: cause".
void ReadBalanceRows(ByteSource& bytes, BalanceFile file, const ReadOptions& options, std::optional<Span> within,
                     const BalanceSink& sink);

}  // namespace reckon::statements
