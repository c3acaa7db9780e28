#include "statements/formats/alipay_bill.h"

#include <cstdlib>

#include "statements/amounts.h"

namespace reckon::statements {

AlipayParser::AlipayParser(Reading& reading, std::string_view subject)
    : Parser(reading),
      details_title_(fmt::format("#支付宝{}明细查询", subject)),
      summary_title_(fmt::format("#支付宝{}汇总查询", subject)) {}

int64_t AlipayParser::Fen(const Column& column, Cells cells) {
  const auto text = column.In(cells);
  return text.empty() ? 0 : ReadDecimal(column.name, text, kFenPlaces);
}

void AlipayParser::ReadMember(std::string_view /*name*/, ByteSource& bytes) {
  auto lines = reading_.Lines(bytes);
  std::string_view title;
  if (!lines.NextFilled(title)) Refuse("the file is empty");
  if (title.starts_with(details_title_)) return ReadDetails(lines);
  if (title.starts_with(summary_title_)) return ReadSummary(lines);
  Refuse("the title is {}, not {}; if the file is not in {}, set encoding", Quoted(title), details_title_,
         reading_.encoding());
}

Header AlipayParser::ReadHead(LineReader& lines, CsvReader& csv) {
  for (std::string_view line; lines.NextFilled(line);) {
    if (!line.starts_with('#')) return Header(csv.RowFrom(line));
    if (!line.starts_with("#账号")) continue;
    // The account is the merchant's id and the code of the yuan.
    const auto account = Between(line, "[", "]");
    reading_.CheckMerchant({account, account.substr(0, account.rfind("0156"))});
  }
  Refuse("the file is cut: it ends before its header");
}

void AlipayParser::ReadDetails(LineReader& lines) {
  CsvReader csv(lines);
  const Header header = ReadHead(lines, csv);
  Bind(header);
  has_details_ = true;
  for (std::string_view line; lines.NextFilled(line);) {
    if (line.starts_with('#')) return ReadFoot(lines, line);
    const Cells cells = csv.RowFrom(line);
    header.CheckWidth(cells);
    ReadRow(cells);
  }
  Refuse("the file is cut: it ends before its totals");
}

// Reads lines like "#交易合计：2笔，商家实收共30.00元，…".
void AlipayParser::ReadFoot(LineReader& lines, std::string_view line) {
  auto awaited = TakeFoot();
  do {
    if (!Take(line, "#")) Refuse("{} follows the end of the list", Quoted(line));
    const auto foot = std::ranges::find_if(awaited, [&](const FootLine& each) { return line.starts_with(each.label); });
    if (foot == awaited.end()) continue;
    const auto label = foot->label;
    reading_.CheckTotal(fmt::format("{}'s 笔", label), ReadDecimal(label, Trim(Between(line, "：", "笔")), 0),
                        foot->tally.count, 0);
    // The label gives the direction, with or without a minus.
    const int64_t stated = ReadDecimal(label, Trim(Between(line, "共", "元")), kFenPlaces);
    reading_.CheckTotal(label, std::abs(stated), std::abs(foot->tally.amount_minor), kFenPlaces);
    awaited.erase(foot);
  } while (lines.NextFilled(line));
  if (!awaited.empty()) Refuse("the file is cut: it ends before {}", awaited.front().label);
}

void AlipayParser::ReadSummary(LineReader& lines) {
  if (summary_line_ != 0) Refuse("the archive holds a second summary");
  CsvReader csv(lines);
  summary_header_ = ReadHead(lines, csv);
  for (Cells cells; csv.Next(cells);) {
    if (Trim(cells[0]) != "合计") continue;
    summary_row_.assign(cells.begin(), cells.end());
    summary_line_ = lines.position().line;
  }
  if (summary_line_ == 0) Refuse("the summary is cut: it has no 合计 row");
}

void AlipayParser::Finish() {
  if (!has_details_) Refuse("this is only the summary; the member titled {} is missing", details_title_);
  if (summary_line_ == 0) return;
  reading_.position() = {summary_line_};
  const std::vector<std::string_view> cells(summary_row_.begin(), summary_row_.end());
  for (const auto& [name, found, places] : Summary()) {
    const auto column = summary_header_.Find(name);
    if (!column) continue;
    reading_.CheckTotal(fmt::format("the summary's {}", name), ReadDecimal(name, column.In(cells), places), found,
                        places);
  }
}

}  // namespace reckon::statements
