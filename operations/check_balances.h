#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "domain/balances.h"
#include "statements/format.h"

namespace reckon::operations {

struct BalanceFiles {
  std::filesystem::path accounts;
  std::filesystem::path ledger;
  // The accounts of the day before.
  std::optional<std::filesystem::path> previous;
  statements::ReadOptions options;
};

struct BalanceReport {
  int64_t accounts = 0;
  int64_t entries = 0;
  // In order of account and type.
  std::vector<BalanceFinding> findings;
};

// The rules of a wallet run on local files, without servers.
BalanceReport CheckBalances(const BalanceFiles& files);

}  // namespace reckon::operations
