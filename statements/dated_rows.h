#pragma once

#include <vector>

#include "statements/csv.h"
#include "statements/time_spelling.h"

namespace reckon::statements {

// What reads the rows of a table whose dates may not say by themselves whether the day or the month comes first.
class DatedRows {
 public:
  virtual ~DatedRows() = default;
  virtual std::vector<Column> DateColumns() const = 0;
  // A row that throws OpenDateOrder comes again, so it must not have counted by then.
  virtual void ReadRow(Cells cells) = 0;
  virtual void Settle(DateOrder order) = 0;
};

// Hands on the rows below the header in their order. From the first open date, they wait for one that settles it.
void ReadDatedRows(CsvReader& csv, const Header& header, Position& position, DatedRows& rows);

}  // namespace reckon::statements
