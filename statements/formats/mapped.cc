#include "statements/formats/mapped.h"

#include <optional>
#include <vector>

#include "statements/csv.h"
#include "statements/member_text.h"
#include "statements/reader.h"
#include "statements/record_checks.h"
#include "statements/row_mapper.h"
#include "statements/workbook.h"

namespace reckon::statements {
namespace {

// As a bare comma leaves 1,234.50 or 12,50.
bool HasAmountCutInTwo(Cells cells, const RowMapper& mapper) {
  const auto is_cut = [&](const Column& column) {
    std::string_view front = column.In(cells);
    Take(front, "-");
    const std::string_view next = Column{"", column.index + 1}.In(cells);
    const std::string_view group = next.substr(0, next.find('.'));
    return IsDigits(front) && IsDigits(group) && (group.size() == 3 || next.size() <= 2);
  };
  return std::ranges::any_of(
      kMoneyFields, [&](Field field) { return std::ranges::any_of(mapper.ReaderOf(field).columns(), is_cut); });
}

// Rows may end in more delimiters than the header, if all do. One row alone may have been shifted by a bare delimiter.
class RowWidths {
 public:
  RowWidths(const Header& header, const RowMapper& mapper) : header_(header), mapper_(mapper) {}

  bool IsShort(Cells cells) const { return cells.size() < std::max(header_.size(), padded_width_); }

  void Check(Cells cells, uint32_t line) {
    const bool is_padded = cells.size() > header_.size() && IsBlank(cells.subspan(header_.size()));
    if (first_line_ == 0) {
      first_line_ = line;
      if (is_padded && !HasAmountCutInTwo(cells, mapper_)) padded_width_ = cells.size();
    }
    if (padded_width_ == 0) return header_.CheckWidth(cells);
    if (is_padded && cells.size() == padded_width_) return header_.CheckWidth(cells.first(header_.size()));
    header_.CheckWidth(cells);
    Refuse("line {}: the row has {} columns, but the header has {}, and line {} has {}", first_line_, padded_width_,
           header_.size(), line, cells.size());
  }

 private:
  const Header& header_;
  const RowMapper& mapper_;
  uint32_t first_line_ = 0;
  size_t padded_width_ = 0;
};

void ReadDelimited(ByteSource& bytes, Side side, Reading& reading, const MappedRowHooks& hooks) {
  const auto& mapping = reading.options().mapping;
  auto lines = reading.Lines(bytes);
  CsvReader csv(lines);
  const Header header = csv.FindHeader(RowMapper::NeededColumns(mapping.row, side), mapping.delimiter);
  MappedTable table(header, side, reading, hooks);
  RowWidths widths(header, table.mapper());
  for (Cells cells; csv.Next(cells);) {
    if (table.IsFooter(cells)) {
      table.ReadFooter(cells);
    } else {
      const RowRole role = table.RoleOf(cells);
      // A row of totals that was typed by hand may end at its last figure.
      const bool may_be_short = widths.IsShort(cells) && table.IsTotals(cells);
      if (role != RowRole::kNote && !may_be_short) widths.Check(cells, reading.position().line);
      table.ReadRow(cells, role);
    }
  }
  table.Finish();
}

// Widths count the file's own bytes, so a line is sliced first and decoded after.
class FixedWidthRows {
 public:
  explicit FixedWidthRows(std::string_view encoding) : converter_(encoding) {}

  Cells Slice(std::string_view line, const std::vector<FixedColumn>& columns) {
    texts_.resize(columns.size());
    for (size_t i = 0; i < columns.size(); ++i) {
      texts_[i] = converter_.Decode(line.substr(std::min(columns[i].offset, line.size()), columns[i].width));
    }
    cells_.assign(texts_.begin(), texts_.end());
    return cells_;
  }
  std::string Whole(std::string_view line) { return converter_.Decode(line); }

 private:
  Converter converter_;
  std::vector<std::string> texts_;
  std::vector<std::string_view> cells_;
};

// Editors strip spaces from the end of a line, but a number cut short would be another number.
void CheckNotCutShort(std::string_view line, const std::vector<FixedColumn>& columns, const RowMapper& mapper) {
  for (const Field field : kMoneyFields) {
    for (const Column& money : mapper.ReaderOf(field).columns()) {
      const auto& column = columns[money.index];
      if (line.size() > column.offset && line.size() < column.offset + column.width) {
        Refuse("the line has {} bytes, and ends within {}", line.size(), column.name);
      }
    }
  }
}

void ReadFixedWidth(ByteSource& bytes, Side side, Reading& reading, const MappedRowHooks& hooks) {
  const auto& mapping = reading.options().mapping;
  std::vector<std::string_view> names;
  names.reserve(mapping.fixed_columns.size());
  for (const auto& column : mapping.fixed_columns) names.emplace_back(column.name);
  MappedTable table(Header(names), side, reading, hooks);
  FixedWidthRows rows(reading.encoding());
  LineReader lines(bytes, "UTF-8", reading.position());
  for (std::string_view line; lines.NextFilled(line);) {
    if (reading.position().line <= mapping.skip_lines) continue;
    if (mapping.footer && Trim(rows.Whole(line)).starts_with(mapping.footer->starts_with)) {
      table.ReadFooter(rows.Slice(line, mapping.footer->fixed_columns));
    } else {
      CheckNotCutShort(line, mapping.fixed_columns, table.mapper());
      table.ReadRow(rows.Slice(line, mapping.fixed_columns));
    }
  }
  table.Finish();
}

class WorkbookTable {
 public:
  WorkbookTable(ByteSource& bytes, Side side, Reading& reading, const MappedRowHooks& hooks)
      : book_(bytes),
        side_(side),
        reading_(reading),
        hooks_(hooks),
        mapping_(reading.options().mapping),
        search_(RowMapper::NeededColumns(mapping_.row, side)) {}

  void Read() {
    bool tried = false;
    for (const auto& sheet : book_.sheets()) {
      if (!mapping_.sheet.empty() && sheet.name != mapping_.sheet) continue;
      tried = true;
      titles_ = 0;
      book_.ReadSheet(sheet, reading_.position(), [&](std::span<SheetCell> row) { ReadRow(sheet, row); });
    }
    if (!tried) Refuse("the workbook has no sheet {}", Quoted(mapping_.sheet));
    if (!table_) search_.GiveUp();
    table_->Finish();
  }

 private:
  void ReadRow(const Workbook::Sheet& sheet, std::span<SheetCell> row) {
    cells_.clear();
    for (const auto& cell : row) cells_.emplace_back(cell.text);
    if (IsBlank(cells_)) return;
    if (&sheet == sheet_) {
      SpellNumbers(row);
      return table_->IsFooter(cells_) ? table_->ReadFooter(cells_) : table_->ReadRow(cells_);
    }
    if (++titles_ > HeaderSearch::kMostLines || !search_.IsHeader(cells_, reading_.position().line)) return;
    if (table_) Refuse("the sheets {} and {} both hold records; set sheet", Quoted(sheet_->name), Quoted(sheet.name));
    sheet_ = &sheet;
    table_.emplace(Header(cells_), side_, reading_, hooks_);
  }

  bool Holds(Field field, size_t index) const {
    return std::ranges::count(table_->mapper().ReaderOf(field).columns(), index, &Column::index) > 0;
  }

  // A version may be a number or a time, and only the cell's style tells which.
  bool IsTime(size_t index, const SheetCell& cell) const {
    return Holds(Field::kTime, index) || Holds(Field::kDate, index) || (cell.is_time && Holds(Field::kVersion, index));
  }

  // Writes numbers as the mapping expects text to be written.
  void SpellNumbers(std::span<SheetCell> row) {
    const bool footer = table_->IsFooter(cells_) || table_->IsTotals(cells_);
    for (size_t i = 0; i < row.size(); ++i) {
      if (!row[i].is_number) continue;
      auto& text = row[i].text;
      if (!footer && IsTime(i, row[i])) {
        text = book_.TimeOf(text);
      } else {
        std::ranges::replace(text, '.', mapping_.row.decimal_mark.value_or('.'));
      }
      cells_[i] = text;
    }
  }

  Workbook book_;
  Side side_;
  Reading& reading_;
  const MappedRowHooks& hooks_;
  const FileMapping& mapping_;
  HeaderSearch search_;
  int titles_ = 0;
  const Workbook::Sheet* sheet_ = nullptr;
  std::optional<MappedTable> table_;
  std::vector<std::string_view> cells_;
};

class MappedParser : public Parser {
 public:
  using Parser::Parser;
  void ReadMember(std::string_view /*name*/, ByteSource& bytes) override {
    try {
      ReadMapped(bytes, Side::kChannel, reading_);
    } catch (const NothingPassed& doubt) {
      doubt_ = doubt.what();
    }
  }

  // Another member of an archive may have shown that the filter is right.
  void Finish() override {
    if (doubt_.empty() || reading_.result().records > 0) return;
    Refuse("{}. Correct the filter, or declare the day empty with `reckon run --empty`", doubt_);
  }

 private:
  std::string doubt_;
};

}  // namespace

void ReadMapped(ByteSource& bytes, Side side, Reading& reading, const MappedRowHooks& hooks) {
  const auto& mapping = reading.options().mapping;
  if (mapping.footer && mapping.footer->starts_with.empty()) throw UsageError("a footer needs starts_with");
  reading.Cover(mapping.covers);
  const std::string head = HeadOf(bytes, 4);
  MemorySource whole(head, &bytes);
  if (head == "PK\x03\x04") return WorkbookTable(whole, side, reading, hooks).Read();
  if (head == "\xd0\xcf\x11\xe0") Refuse("this is an XLS file, or a workbook with a password; save it as XLSX or CSV");
  return mapping.fixed_columns.empty() ? ReadDelimited(whole, side, reading, hooks)
                                       : ReadFixedWidth(whole, side, reading, hooks);
}

extern const Format kMapped{
    .name = "mapped",
    .parser_version = 2,
    .plain_net = true,
    .recognises = [](std::string_view head) { return IsWorkbook(head) || Contains(head, "merchant_ref"); },
    .make_parser = MakeParser<MappedParser>,
};

}  // namespace reckon::statements
