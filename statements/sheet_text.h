#pragma once

#include <span>
#include <string>
#include <string_view>

#include "statements/workbook.h"

namespace reckon::statements {

// A sheet as CSV in UTF-8, so that every reader of lines reads workbooks too. Row N is line N, and date cells are
// written in ISO 8601.
class SheetText : public ByteSource {
 public:
  SheetText(const Workbook& book, const Workbook::Sheet& sheet, char decimal_mark = '.');

  size_t Read(std::span<char> buffer) override;

 private:
  void AddRow(std::span<SheetCell> row);
  void AddCell(SheetCell& cell, bool may_quote);

  const Workbook& book_;
  char decimal_mark_;
  Position position_;
  Workbook::Rows rows_;
  std::string text_;
  std::string_view unread_;
  uint32_t lines_ = 0;
  size_t widest_ = 0;
  bool ended_ = false;
};

}  // namespace reckon::statements
