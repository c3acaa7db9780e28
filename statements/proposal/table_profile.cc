#include "statements/proposal/table_profile.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "statements/csv.h"
#include "statements/member_text.h"
#include "statements/proposal/column_names.h"
#include "statements/reader.h"
#include "statements/record_checks.h"
#include "statements/workbook.h"

namespace reckon::statements {
namespace {

// How much a row looks like the header: by its names that are known, and then by its cells that are not numbers.
using Likeness = std::pair<int, int>;
constexpr Likeness kLeastLikeness{0, 2};

Likeness LikenessOf(Cells cells) {
  Likeness likeness;
  for (const std::string_view cell : cells) {
    const std::string_view name = Trim(cell);
    if (name.empty()) continue;
    if (IsDigit(name.front())) return {};
    ++likeness.second;
    if (IsKnownColumnName(name)) ++likeness.first;
  }
  return likeness.second >= kLeastLikeness.second ? likeness : Likeness();
}

[[noreturn]] void RefuseWithoutHeader() {
  Refuse("line 1: none of the first {} lines is the header of a table", HeaderSearch::kMostLines);
}

void RequireUtf8(Cells cells) {
  if (!std::ranges::all_of(cells, IsUtf8))
    Refuse("the text is not UTF-8; give its encoding, such as GBK, windows-1252 or UTF-16");
}

void AddColumns(Cells names, TableProfile& table) {
  RequireUtf8(names);
  for (const std::string_view name : names) table.columns.emplace_back(std::string(Trim(name)));
}

// `times` has each cell as it would read as a date.
void AddRow(Cells cells, Cells times, TableProfile& table) {
  if (IsTotalsRow(cells)) return;
  RequireUtf8(cells);
  ++table.rows;
  for (size_t i = 0; i < std::min(cells.size(), table.columns.size()); ++i) table.columns[i].Add(cells[i], times[i]);
}

struct HeaderPlace {
  Likeness likeness;
  uint32_t line = 0;
  char delimiter = ',';
};

HeaderPlace FindHeader(std::string_view head, std::string_view encoding, Position& position) {
  MemorySource bytes(head);
  LineReader lines(bytes, encoding, position);
  Splitter splitter;
  HeaderPlace best;
  for (std::string_view line; position.line < HeaderSearch::kMostLines && lines.Next(line);) {
    for (const char delimiter : {',', ';', '\t', '|'}) {
      const Likeness likeness = LikenessOf(splitter.SplitQuoted(line, delimiter));
      if (likeness > best.likeness) best = {likeness, position.line, delimiter};
    }
  }
  if (best.line == 0) RefuseWithoutHeader();
  return best;
}

TableProfile ProfileText(std::string_view head, ByteSource& whole, std::string_view encoding, Position& position) {
  const HeaderPlace place = FindHeader(head, encoding, position);
  position = {};
  TableProfile table;
  LineReader lines(whole, encoding, position);
  CsvReader csv(lines, place.delimiter);
  std::string_view line;
  for (uint32_t read = 0; read < place.line; ++read) lines.Next(line);
  AddColumns(csv.RowFrom(line), table);
  for (Cells cells; csv.Next(cells);) AddRow(cells, cells, table);
  return table;
}

std::vector<std::string_view> TextsOf(std::span<const SheetCell> row) {
  std::vector<std::string_view> texts;
  for (const SheetCell& cell : row) texts.emplace_back(cell.text);
  return texts;
}

TableProfile ProfileWorkbook(ByteSource& bytes, Position& position) {
  const Workbook book(bytes);
  HeaderPlace best;
  const Workbook::Sheet* chosen = nullptr;
  std::set<const Workbook::Sheet*> with_table;
  for (const Workbook::Sheet& sheet : book.sheets()) {
    book.ReadSheet(sheet, position, [&](std::span<SheetCell> row) {
      const Likeness likeness = position.line < HeaderSearch::kMostLines ? LikenessOf(TextsOf(row)) : Likeness();
      if (likeness.first > 1) with_table.insert(&sheet);
      if (likeness > best.likeness) std::tie(best, chosen) = std::pair(HeaderPlace{likeness, position.line}, &sheet);
    });
  }
  if (chosen == nullptr) RefuseWithoutHeader();

  TableProfile table{.sheet = with_table.size() > 1 ? chosen->name : ""};
  book.ReadSheet(*chosen, position, [&](std::span<SheetCell> row) {
    const auto cells = TextsOf(row);
    if (position.line == best.line) AddColumns(cells, table);
    if (position.line <= best.line || IsBlank(cells)) return;
    std::vector<SheetCell> times(row.begin(), row.end());
    for (SheetCell& cell : times) {
      if (cell.is_number) cell.text = book.TimeOf(cell.text);
    }
    AddRow(cells, TextsOf(times), table);
  });
  return table;
}

}  // namespace

TableProfile ProfileTable(ByteSource& bytes, std::string_view encoding) {
  // A whole number of UTF-16 units, and room for long titles above the header.
  const std::string head = HeadOf(bytes, size_t{1} << 18);
  MemorySource whole(head, &bytes);
  Position position;
  TableProfile table;
  NamingTheLine(position, [&] {
    table = IsWorkbook(head) ? ProfileWorkbook(whole, position)
                             : ProfileText(head, whole, encoding.empty() ? "UTF-8" : encoding, position);
  });
  return table;
}

}  // namespace reckon::statements
