#include "statements/formats/mapped.h"

#include <optional>
#include <vector>

#include "statements/amounts.h"
#include "statements/csv.h"
#include "statements/reader.h"
#include "statements/record_checks.h"
#include "statements/row_mapper.h"
#include "statements/workbook.h"

namespace reckon::statements {
namespace {

// 1001.0 is how a data frame writes 1001 in a column that has gaps. As a reference, it would match nothing.
void RefuseIfFloat(const Column& column, Cells cells) {
  const auto id = column.In(cells);
  if (id.ends_with(".0") && IsDigits(id.substr(0, id.size() - 2))) {
    Refuse(
        "the id {0} may have been turned into a number; export that column as text, or write =\"{1}\" if that is the "
        "id",
        Quoted(id), id);
  }
}

// The rows below a header, and the footer that ends them.
class Table {
 public:
  Table(const Header& header, Side side, Reading& reading)
      : reading_(reading),
        mapping_(reading.options().mapping),
        mapper_(mapping_.row, side, reading.zone(), header.names()) {
    // A channel's file stands as it was issued: nobody may mend it.
    if (side == Side::kChannel) return;
    for (const Field field :
         {Field::kPaymentId, Field::kMerchantRef, Field::kChannelRef, Field::kOrderRef, Field::kAccount}) {
      if (const auto index = mapper_.IndexOf(field)) own_ids_.push_back({"", *index});
    }
  }

  const RowMapper& mapper() const { return mapper_; }

  bool IsFooter(Cells cells) const {
    return mapping_.footer && FirstFilled(cells).starts_with(mapping_.footer->starts_with);
  }

  void ReadRow(Cells cells) {
    if (ended_) Refuse("a row follows the footer");
    RecordView& record = Map(cells);
    for (const Column& id : own_ids_) RefuseIfFloat(id, cells);
    if (mapping_.footer) Tally(record);
    reading_.EmitMapped(record);
  }

  void ReadFooter(Cells cells) {
    const auto& footer = *mapping_.footer;
    const auto check = [&](std::string_view name, size_t cell, int64_t found, int exponent) {
      if (cell == 0) return;
      const auto text = Column{"", cell - 1}.In(cells);
      reading_.CheckTotal(name, ReadAmount(name, text, currency_, exponent, mapping_.row.decimal_mark), found,
                          exponent);
    };
    const bool minor = mapping_.row.units == Units::kMinor;
    const auto exponent_of = [&](Field field) { return minor || !mapper_.IndexOf(field) ? 0 : currency_.exponent(); };
    check("the footer's count", footer.count_cell, rows_, 0);
    check("the footer's amount", footer.amount_cell, amounts_, exponent_of(Field::kAmount));
    check("the footer's fee", footer.fee_cell, fees_, exponent_of(Field::kFee));
    ended_ = true;
  }

  void Finish() const {
    if (mapping_.footer && !ended_)
      Refuse("the file is cut: no footer opens with {}", Quoted(mapping_.footer->starts_with));
  }

 private:
  RecordView& Map(Cells cells) {
    try {
      return mapper_.Map(cells);
    } catch (const InputRefused&) {
      if (IsTotalsRow(cells)) Refuse("this is a row of totals; remove it, or describe it as the footer");
      throw;
    }
  }

  void Tally(const RecordView& record) {
    const bool summed = mapping_.footer->amount_cell != 0 || mapping_.footer->fee_cell != 0;
    if (summed && rows_ > 0 && record.currency.exponent() != currency_.exponent()) {
      Refuse("one footer cannot add up {} and {}", currency_.code(), record.currency.code());
    }
    currency_ = record.currency;
    ++rows_;
    amounts_ = CheckedAdd(amounts_, mapping_.row.signed_amounts ? record.signed_amount_minor() : record.amount_minor);
    fees_ = CheckedAdd(fees_, record.fee_minor.value_or(0) * (mapping_.row.negative_fees ? -1 : 1));
  }

  Reading& reading_;
  const FileMapping& mapping_;
  RowMapper mapper_;
  std::vector<Column> own_ids_;
  Currency currency_;
  int64_t rows_ = 0;
  int64_t amounts_ = 0;
  int64_t fees_ = 0;
  bool ended_ = false;
};

void ReadDelimited(ByteSource& bytes, Side side, Reading& reading) {
  const auto& mapping = reading.options().mapping;
  auto lines = reading.Lines(bytes);
  CsvReader csv(lines);
  const Header header = csv.FindHeader(RowMapper::NeededColumns(mapping.row, side), mapping.delimiter);
  Table table(header, side, reading);
  for (Cells cells; csv.Next(cells);) {
    if (table.IsFooter(cells)) {
      table.ReadFooter(cells);
    } else {
      header.CheckWidth(cells);
      table.ReadRow(cells);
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
  for (const Field field :
       {Field::kAmount, Field::kAmountMinor, Field::kFee, Field::kFeeMinor, Field::kTax, Field::kNet}) {
    const auto index = mapper.IndexOf(field);
    if (!index) continue;
    const auto& column = columns[*index];
    if (line.size() > column.offset && line.size() < column.offset + column.width) {
      Refuse("the line has {} bytes, and ends within {}", line.size(), column.name);
    }
  }
}

void ReadFixedWidth(ByteSource& bytes, Side side, Reading& reading) {
  const auto& mapping = reading.options().mapping;
  std::vector<std::string_view> names;
  names.reserve(mapping.fixed_columns.size());
  for (const auto& column : mapping.fixed_columns) names.emplace_back(column.name);
  Table table(Header(names), side, reading);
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
  WorkbookTable(ByteSource& bytes, Side side, Reading& reading)
      : book_(bytes),
        side_(side),
        reading_(reading),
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
    table_.emplace(Header(cells_), side_, reading_);
  }

  // Writes numbers as the mapping expects text to be written.
  void SpellNumbers(std::span<SheetCell> row) {
    const auto time = table_->mapper().IndexOf(Field::kTime);
    const auto date = table_->mapper().IndexOf(Field::kDate);
    const bool footer = table_->IsFooter(cells_);
    for (size_t i = 0; i < row.size(); ++i) {
      if (!row[i].is_number) continue;
      auto& text = row[i].text;
      if (!footer && (i == time || i == date)) {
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
  const FileMapping& mapping_;
  HeaderSearch search_;
  int titles_ = 0;
  const Workbook::Sheet* sheet_ = nullptr;
  std::optional<Table> table_;
  std::vector<std::string_view> cells_;
};

class MappedParser : public Parser {
 public:
  using Parser::Parser;
  void ReadMember(std::string_view /*name*/, ByteSource& bytes) override {
    ReadMapped(bytes, Side::kChannel, reading_);
  }
};

}  // namespace

void ReadMapped(ByteSource& bytes, Side side, Reading& reading) {
  const auto& mapping = reading.options().mapping;
  if (mapping.footer && mapping.footer->starts_with.empty()) throw UsageError("a footer needs starts_with");
  reading.Cover(mapping.covers);
  std::string head(4, '\0');
  head.resize(ReadFully(bytes, head));
  MemorySource whole(head, &bytes);
  if (head == "PK\x03\x04") return WorkbookTable(whole, side, reading).Read();
  if (head == "\xd0\xcf\x11\xe0") Refuse("this is an XLS file, or a workbook with a password; save it as XLSX or CSV");
  return mapping.fixed_columns.empty() ? ReadDelimited(whole, side, reading) : ReadFixedWidth(whole, side, reading);
}

extern const Format kMapped{
    .name = "mapped",
    .plain_net = true,
    .recognises = [](std::string_view head) { return IsWorkbook(head) || Contains(head, "merchant_ref"); },
    .make_parser = MakeParser<MappedParser>,
};

}  // namespace reckon::statements
