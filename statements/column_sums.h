#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "statements/parser.h"
#include "statements/row_mapper.h"

namespace reckon::statements {

// Adds up the money columns of a mapped file, to check the totals that people put below or above its rows.
class ColumnSums {
 public:
  ColumnSums(const RowMapping& mapping, const RowMapper& mapper);

  // The row that the mapper has just made `record` of.
  void AddMapped(Cells cells, const RecordView& record);
  // A row that the filter leaves out. It never refuses: a cell that is no amount only makes its column's sum unknown.
  void AddFiltered(Cells cells);

  // What the filtered rows add to a field, in units of 10^-exponent. Refuses if that is not known.
  int64_t FilteredSum(Field field, int exponent) const;
  // The most decimal places that any row has in the field.
  int ExponentOfRows(Field field) const;

  // Reports each figure of a row of totals as a control total. False if it has none.
  bool Check(Cells totals, Reading& reading) const;

 private:
  struct MoneyColumn {
    Field field;
    Column column;
    // The mapper's figure for the field is this column's.
    bool is_whole_field;
    bool is_amount;
    // Why its sum is not known.
    std::string unreadable;
  };
  struct Sum {
    int64_t written = 0;
    // With money out negative.
    int64_t with_signs = 0;
  };
  struct Sums {
    Sum mapped;
    Sum filtered;
  };
  // One entry for each of `columns_`.
  using SumsByColumn = std::vector<Sums>;

  SumsByColumn& SumsOf(Currency currency);
  std::optional<Currency> CurrencyIn(Cells cells) const;
  int ExponentIn(Field field, Currency currency) const;
  int64_t Figure(MoneyColumn& money, Cells cells, Currency currency);
  // Over all currencies, or one.
  Sums Total(size_t index, int exponent, std::optional<Currency> only) const;

  const RowMapping& mapping_;
  const RowMapper& mapper_;
  const std::array<int64_t, kFieldCount>& figures_;
  std::vector<MoneyColumn> columns_;
  std::map<Currency, SumsByColumn> by_currency_;
  std::pair<const Currency, SumsByColumn>* last_ = nullptr;
};

}  // namespace reckon::statements
