#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "domain/bank_statement.h"

namespace reckon {

// Statements of one currency, each of which goes on where the one before it ended. An account's weekly statements are
// one series and its monthly ones another, and a missing statement parts a series in two.
class BankSeries {
 public:
  explicit BankSeries(const BankStatement& first);

  // For a statement that opens with the closing balance. False if it tells days of the series again.
  bool GoesOnWith(const BankStatement& next) const;
  void Add(const BankStatement& next);
  // Whether the two tell of the same money. `later` does not begin before this one.
  bool Overlaps(const BankSeries& later) const;

  const std::vector<const BankStatement*>& statements() const { return statements_; }
  const BankStatement& front() const { return *statements_.front(); }
  const BankStatement& back() const { return *statements_.back(); }
  // The first statement that reaches the day, or else the last.
  const BankStatement& StatementOf(ReconDate day) const;
  // A statement without balances is a series by itself.
  bool has_balances() const;
  ReconDate first_day() const;
  ReconDate last_day() const { return back().last_day; }

  const std::map<ReconDate, BankDay>& days() const { return days_; }
  BankDay On(ReconDate day) const;
  // Set if no statement is sure to list the day's entries: the day on which the next one opens. A missing statement
  // does not part a series if its entries sum to nothing.
  std::optional<ReconDate> UnlistedUntil(ReconDate day) const;
  // At the end of the day.
  int64_t BalanceOn(ReconDate day) const;

 private:
  std::vector<const BankStatement*> statements_;
  std::map<ReconDate, BankDay> days_;
  std::map<ReconDate, int64_t> balances_;
};

// Each currency's series of final statements, in order of their first day. They point into `statements`.
std::map<Currency, std::vector<BankSeries>> SeriesOf(std::span<const BankStatement> statements);

}  // namespace reckon
