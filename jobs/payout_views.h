#pragma once

#include <vector>

#include "domain/bank_statement.h"
#include "jobs/output.h"

namespace reckon::jobs {

Fields BankEntryFields(const BankLine& entry);

// A listing whose columns are those of its rows. `blank` gives them where there is no row.
void PrintRows(OutputFormat format, const Fields& blank, const std::vector<Fields>& rows, std::string_view if_empty);

template <class Item>
void PrintItems(OutputFormat format, const std::vector<Item>& items, Fields (*fields_of)(const Item&),
                std::string_view if_empty) {
  std::vector<Fields> rows;
  rows.reserve(items.size());
  for (const Item& item : items) rows.push_back(fields_of(item));
  PrintRows(format, fields_of(Item()), rows, if_empty);
}

}  // namespace reckon::jobs
