#include "statements/dated_rows.h"

#include <memory>
#include <utility>

#include "statements/date_order.h"
#include "statements/held_rows.h"
#include "statements/times.h"

namespace reckon::statements {

void ReadDatedRows(CsvReader& csv, const Header& header, Position& position, DatedRows& rows) {
  DateOrderFinder dates(rows.DateColumns());
  std::unique_ptr<HeldRows> held;
  // Without evidence, the first of them is refused as ambiguous.
  const auto release = [&] {
    if (dates.has_evidence()) rows.Settle(dates.Rely());
    const Position reached = position;
    std::move(*held).Release([&](uint32_t line, Cells cells) {
      position = {.line = line};
      rows.ReadRow(cells);
    });
    held.reset();
    position = reached;
  };
  for (Cells cells; csv.Next(cells);) {
    header.CheckWidth(cells);
    dates.Observe(cells);
    try {
      if (!held) rows.ReadRow(cells);
    } catch (const OpenDateOrder&) {
      held = std::make_unique<HeldRows>();
    }
    if (!held) continue;
    held->Add(position.line, cells);
    if (dates.has_evidence()) release();
  }
  if (held) release();
}

}  // namespace reckon::statements
