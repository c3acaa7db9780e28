#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "domain/totals.h"

// The rules of a wallet check. docs/wallets.md has them as a table.
namespace reckon {

// Minor units, in the order of kBalanceParts.
using Balance = std::array<int64_t, 4>;
inline constexpr auto kBalanceParts = Names("available", "frozen", "pending", "total");
inline constexpr size_t kTotalPart = 3;

// In the order in which an account's rows are checked.
enum class BalanceFile : uint8_t { kPreviousAccounts, kAccounts, kLedger };

// An account, or an entry of the ledger. Borrows its text.
struct BalanceRow {
  BalanceFile file = BalanceFile::kAccounts;
  uint32_t line = 0;
  std::string_view account_no;

  Currency currency;
  Balance opening{};
  Balance closing{};

  std::string_view request_no;
  Balance delta{};
};
using BalanceSink = std::function<void(const BalanceRow&)>;

// What the row adds to its account's total.
int64_t MovementOf(const BalanceRow& row);

// One figure that is not what it should be.
struct BalanceFault {
  BalanceFile file = BalanceFile::kAccounts;
  uint32_t line = 0;
  // The column of an account, or the request_no of an entry.
  std::string name;
  int64_t stated_minor = 0;
  int64_t expected_minor = 0;
  std::string sentence;
};

// All the faults of one type on one account.
struct BalanceFinding {
  static constexpr size_t kMostFaults = 10;

  DiffType type = DiffType::kAccountNotBalanced;
  std::string account_no;
  // Unknown for entries without an account.
  std::optional<Currency> currency;
  int64_t fault_count = 0;
  // The widest gap among the account's own columns, plus the gaps of its entries.
  int64_t at_risk_minor = 0;
  // The first kMostFaults.
  std::vector<BalanceFault> faults;

  std::string Explanation() const;
};

// Takes rows account by account: each account's in the order of BalanceFile, and its entries by request_no. Its memory
// does not grow with them. Throws InputRefused for an account that is listed twice, and for a sum that overflows.
class BalanceCheck {
 public:
  struct Scope {
    bool ledger = true;
    bool previous_day = false;
  };

  BalanceCheck(Scope scope, std::function<void(BalanceFinding&&)> report) : scope_(scope), report_(std::move(report)) {}

  void Add(const BalanceRow& row);
  // Accounts count as the channel's side and entries as the internal one, each with its movement.
  Totals Finish();

 private:
  struct Found {
    BalanceFinding finding;
    int64_t widest_gap = 0;
  };

  int64_t Sum(int64_t a, int64_t b) const;
  void AddAccount(const BalanceRow& row, std::optional<BalanceRow>& slot) const;
  void AddEntry(const BalanceRow& entry);
  void CheckParts(const BalanceRow& row, std::string_view prefix, const Balance& balance);
  void CheckClosing();
  void CheckOpening();
  void Note(DiffType type, BalanceFault fault);
  void EndAccount();

  Scope scope_;
  std::function<void(BalanceFinding&&)> report_;
  Totals totals_;

  std::string account_no_;
  std::optional<BalanceRow> previous_;
  std::optional<BalanceRow> account_;
  Balance moved_{};
  int64_t entry_count_ = 0;
  std::string request_no_;
  uint32_t request_line_ = 0;
  std::vector<Found> found_;
};

}  // namespace reckon
