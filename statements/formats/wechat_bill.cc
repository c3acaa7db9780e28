#include "statements/formats/wechat_bill.h"

namespace reckon::statements {
namespace {

// A spreadsheet pads the summary to the width of the rows.
std::string_view WithoutPadding(std::string_view line) { return line.substr(0, line.find_last_not_of(",;\t ") + 1); }

}  // namespace

WechatBill::WechatBill(LineReader& lines, bool commas_in_text) : lines_(lines), commas_in_text_(commas_in_text) {
  std::string_view line;
  if (!lines_.NextFilled(line)) Refuse("the file is empty");
  if (const size_t at = line.find_first_of(",;\t"); at != line.npos) delimiter_ = line[at];
  ReadHeader(line);
}

void WechatBill::ReadHeader(std::string_view line) {
  header_ = Header(splitter_.Split(WithoutPadding(line), delimiter_));
}

void WechatBill::Split(std::string_view line) {
  // Only a spreadsheet writes another delimiter, and it quotes the text that holds one.
  cells_ = delimiter_ == ',' ? Cells() : splitter_.SplitQuoted(line, delimiter_);
  if (cells_.empty()) cells_ = splitter_.Split(line, delimiter_);
  if (commas_in_text_ && delimiter_ == ',') {
    rejoined_.clear();
    for (const auto cell : cells_) {
      if (rejoined_.empty() || cell.starts_with('`')) {
        rejoined_.push_back(cell);
      } else {
        rejoined_.back() = {rejoined_.back().begin(), cell.end()};
      }
    }
    cells_ = rejoined_;
  }
  header_.CheckWidth(cells_);
}

bool WechatBill::NextRow() {
  for (std::string_view line; lines_.Next(line);) {
    if (line.starts_with('`')) {
      Split(line);
      return true;
    }
    if (Trim(WithoutPadding(line)).empty()) continue;
    if (!line.starts_with("总") && !line.starts_with("资金流水总")) {
      Refuse("{} is neither a row, which opens with a backtick, nor the summary", Quoted(line));
    }
    ReadHeader(line);
    return false;
  }
  Refuse("the file is cut: it ends before the summary");
}

void WechatBill::ReadSummary() {
  std::string_view line;
  if (!lines_.NextFilled(line)) Refuse("the file is cut: it ends before the summary's figures");
  Split(WithoutPadding(line));
}

void WechatBill::ReadEnd() {
  for (std::string_view line; lines_.Next(line);) {
    if (!Trim(WithoutPadding(line)).empty()) Refuse("{} follows the summary", Quoted(line));
  }
}

}  // namespace reckon::statements
