#pragma once

#include <vector>

#include "statements/csv.h"

namespace reckon::statements {

// The shape of WeChat Pay's bills: a header, rows, a summary's header and its row. A backtick opens every value.
class WechatBill {
 public:
  // Where text may hold commas, only one before a backtick ends a value.
  WechatBill(LineReader& lines, bool commas_in_text);

  const Header& header() const { return header_; }
  // False at the summary.
  bool NextRow();
  // After the rows: the summary becomes the header and the row.
  void ReadSummary();
  // Refuses anything more.
  void ReadEnd();

  std::string_view operator[](const Column& column) const {
    if (!column) return {};
    auto value = cells_[column.index];
    Take(value, "`");
    return Trim(value);
  }

 private:
  void Split(std::string_view line);
  void ReadHeader(std::string_view line);

  LineReader& lines_;
  bool commas_in_text_;
  char delimiter_ = ',';
  Splitter splitter_;
  Header header_;
  Cells cells_;
  std::vector<std::string_view> rejoined_;
};

}  // namespace reckon::statements
