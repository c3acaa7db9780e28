#include "statements/sheet_text.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>

#include "statements/record_checks.h"

namespace reckon::statements {
namespace {

// Sixteen times what a spreadsheet has.
constexpr uint32_t kMostRows = 1 << 24;

// A small number, such as a rate of 5.8E-05, has lost no digits and is written out.
void WriteOutIfSmall(std::string& number) {
  double value = 0;
  if (!Contains(number, "E-") || !absl::SimpleAtod(number, &value)) return;
  number = fmt::format("{:.15f}", value);
  number.erase(number.find_last_not_of('0') + 1);
  if (number.ends_with('.')) number.pop_back();
}

}  // namespace

SheetText::SheetText(const Workbook& book, const Workbook::Sheet& sheet, char decimal_mark)
    : book_(book),
      decimal_mark_(decimal_mark),
      rows_(book, sheet, position_, [this](std::span<SheetCell> row) { AddRow(row); }) {}

size_t SheetText::Read(std::span<char> buffer) {
  while (unread_.empty() && !ended_) {
    text_.clear();
    NamingTheLine(position_, [&] { ended_ = !rows_.ReadMore(); });
    unread_ = text_;
  }
  const size_t size = unread_.copy(buffer.data(), buffer.size());
  unread_.remove_prefix(size);
  return size;
}

void SheetText::AddRow(std::span<SheetCell> row) {
  if (position_.line <= lines_) Refuse("the row is out of place");
  if (position_.line > kMostRows) Refuse("the sheet has more than the limit of {} rows", kMostRows);
  text_.append(position_.line - lines_ - 1, '\n');
  lines_ = position_.line;
  while (!row.empty() && Trim(row.back().text).empty()) row = row.first(row.size() - 1);
  // WeChat Pay opens every value with a backtick. Its rows have no quotes, and a comma more would be part of a value.
  const bool is_csv = !row.empty() && !row.front().text.starts_with('`');
  for (SheetCell& cell : row) {
    if (&cell != row.data()) text_.push_back(',');
    AddCell(cell, is_csv);
  }
  // A sheet leaves out the empty cells that end a row.
  widest_ = std::max(widest_, row.size());
  if (is_csv) text_.append(widest_ - row.size(), ',');
  text_.push_back('\n');
}

void SheetText::AddCell(SheetCell& cell, bool may_quote) {
  std::string& text = cell.text;
  if (cell.is_time) {
    text = book_.TimeOf(text);
    if (text.ends_with(".000")) text.resize(text.rfind('.'));
  } else if (cell.is_number) {
    WriteOutIfSmall(text);
    std::ranges::replace(text, '.', decimal_mark_);
  }
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  if (may_quote && (Contains(text, ",") || Trim(text).starts_with('"'))) {
    text_.append("\"").append(absl::StrReplaceAll(text, {{"\"", "\"\""}})).append("\"");
  } else {
    text_.append(text);
  }
}

}  // namespace reckon::statements
