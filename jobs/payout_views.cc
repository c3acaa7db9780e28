#include "jobs/payout_views.h"

namespace reckon::jobs {

Fields BankEntryFields(const BankLine& e) {
  return {{"entry", e.id},
          {"booked_on", e.day},
          {"amount_minor", Amount{e.signed_minor, e.currency}},
          {"charges_minor", Amount{e.charges_minor, e.currency}},
          {"currency", e.currency},
          {"+customer_ref", e.customer_ref},
          {"bank_ref", e.bank_ref},
          {"text", e.text}};
}

void PrintRows(OutputFormat format, const Fields& blank, const std::vector<Fields>& rows, std::string_view if_empty) {
  std::vector<std::string> columns;
  for (const auto& [name, cell] : blank) columns.push_back(name);
  Listing listing(format, columns);
  for (const Fields& row : rows) {
    std::vector<Cell> cells;
    for (const auto& [name, cell] : row) cells.push_back(cell);
    listing.Add(cells);
  }
  listing.Finish(if_empty);
}

}  // namespace reckon::jobs
