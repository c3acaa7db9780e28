#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "statements/csv.h"
#include "statements/parser.h"

namespace reckon::statements {

// The shape of Alipay's bills: a ZIP of detail members and a summary, each a table between lines that open with #.
class AlipayParser : public Parser {
 public:
  void ReadMember(std::string_view name, ByteSource& bytes) final;
  void Finish() final;

 protected:
  static constexpr int kFenPlaces = 2;

  // A line of the foot, such as 交易合计, and what the member's rows came to.
  struct FootLine {
    std::string_view label;
    Tally tally;
  };
  // A column of the summary's 合计 row, and what all members came to.
  struct SummaryFigure {
    std::string_view column;
    int64_t found = 0;
    int places = 0;
  };

  // `subject` is 业务 or 账务, as in the titles.
  AlipayParser(Reading& reading, std::string_view subject);

  virtual void Bind(const Header& header) = 0;
  virtual void ReadRow(Cells cells) = 0;
  // Ends a member.
  virtual std::vector<FootLine> TakeFoot() = 0;
  virtual std::vector<SummaryFigure> Summary() const = 0;

  // An empty cell is zero.
  static int64_t Fen(const Column& column, Cells cells);

  const Currency yuan_ = Currency::Of("CNY");

 private:
  Header ReadHead(LineReader& lines, CsvReader& csv);
  void ReadDetails(LineReader& lines);
  void ReadFoot(LineReader& lines, std::string_view line);
  void ReadSummary(LineReader& lines);

  std::string details_title_;
  std::string summary_title_;
  bool has_details_ = false;
  Header summary_header_;
  std::vector<std::string> summary_row_;
  uint32_t summary_line_ = 0;
};

}  // namespace reckon::statements
