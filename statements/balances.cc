#include "statements/balances.h"

#include "statements/amounts.h"
#include "statements/csv.h"
#include "statements/record_checks.h"
#include "statements/times.h"

namespace reckon::statements {
namespace {

using BalanceCells = std::array<Column, kBalanceParts.size()>;

std::string ColumnName(std::string_view prefix, std::string_view part) { return fmt::format("{}_{}", prefix, part); }

BalanceCells FindParts(const Header& header, std::string_view prefix) {
  BalanceCells columns;
  for (size_t part = 0; part < columns.size(); ++part)
    columns[part] = header.Find(ColumnName(prefix, kBalanceParts[part]));
  return columns;
}

void RefuseIfTotals(Cells cells) {
  if (IsTotalsRow(cells)) Refuse("this is a row of totals; remove it");
}

class BalanceTable {
 public:
  BalanceTable(const Header& header, BalanceFile file, const ReadOptions& options, std::optional<Span> within)
      : file_(file),
        decimal_mark_(options.mapping.row.decimal_mark),
        zone_(options.zone.value_or(absl::UTCTimeZone())),
        times_(zone_, options.mapping.row.time_format),
        within_(within),
        account_no_(header.Find("account_no")),
        request_no_(header.Find("request_no")),
        currency_(header.Find("currency")),
        time_(header.Find("time")),
        opening_(FindParts(header, "opening")),
        closing_(FindParts(header, "closing")),
        delta_(FindParts(header, "delta")) {}

  BalanceRow Read(Cells cells, uint32_t line) {
    BalanceRow row{.file = file_, .line = line, .account_no = Id(account_no_, cells)};
    if (file_ != BalanceFile::kLedger) {
      if (row.account_no.empty() || currency_.In(cells).empty()) RefuseIfTotals(cells);
      if (row.account_no.empty()) Refuse("account_no is empty");
      row.currency = ReadCurrency(currency_.name, currency_.In(cells));
      row.opening = Amounts(opening_, cells);
      row.closing = Amounts(closing_, cells);
      return row;
    }
    row.request_no = Id(request_no_, cells);
    if (row.account_no.empty() || row.request_no.empty()) RefuseIfTotals(cells);
    if (row.request_no.empty()) Refuse("request_no is empty");
    row.delta = Amounts(delta_, cells);
    if (within_) CheckTime(cells);
    return row;
  }

 private:
  static std::string_view Id(const Column& column, Cells cells) {
    // An account or a request may be called anything but NULL.
    const std::string_view cell = column.In(cells);
    const std::string_view id = IsPlaceholder(cell) ? UnlessNull(cell) : IdIn(cell);
    if (!id.empty()) CheckId(id);
    // Nobody would see why two such ids differ, and a repeated entry would pass.
    const auto control = [](char c) { return static_cast<unsigned char>(c) < ' '; };
    if (std::ranges::any_of(id, control)) Refuse("{} {} holds a control character", column.name, Quoted(id));
    return id;
  }

  Balance Amounts(const BalanceCells& columns, Cells cells) const {
    Balance balance;
    for (size_t part = 0; part < balance.size(); ++part) {
      try {
        balance[part] = ReadAmount(columns[part].name, columns[part].In(cells), Currency(), 0, decimal_mark_);
      } catch (const InputRefused& refusal) {
        Refuse("{} (amounts are whole minor units, such as 1250 for 12.50)", refusal.what());
      }
    }
    return balance;
  }

  void CheckTime(Cells cells) {
    const Instant time = times_.Read(time_.name, time_.In(cells));
    if (!within_->Contains(time))
      Refuse("the entry is of {}, so this is not the day's ledger", FormatInstant(time, zone_));
  }

  BalanceFile file_;
  std::optional<char> decimal_mark_;
  absl::TimeZone zone_;
  TimeReader times_;
  std::optional<Span> within_;
  Column account_no_, request_no_, currency_, time_;
  BalanceCells opening_, closing_, delta_;
};

}  // namespace

std::vector<std::string> BalanceColumns(BalanceFile file) {
  std::vector<std::string> names;
  const auto add_parts = [&](std::string_view prefix) {
    for (const auto part : kBalanceParts) names.push_back(ColumnName(prefix, part));
  };
  if (file == BalanceFile::kLedger) {
    names = {"request_no", "account_no"};
    add_parts("delta");
    names.emplace_back("time");
  } else {
    names = {"account_no", "currency"};
    add_parts("opening");
    add_parts("closing");
  }
  return names;
}

void ReadBalanceRows(ByteSource& bytes, BalanceFile file, const ReadOptions& options, std::optional<Span> within,
                     const BalanceSink& sink) {
  Position position;
  NamingTheLine(position, [&] {
    std::string head(4, '\0');
    head.resize(ReadFully(bytes, head));
    if (head == "PK\x03\x04" || head == "\xd0\xcf\x11\xe0") Refuse("this is a workbook; save it as CSV");
    MemorySource whole(head, &bytes);
    LineReader lines(whole, options.encoding.empty() ? "UTF-8" : options.encoding, position);
    CsvReader csv(lines);
    HeaderSearch::Needs needs;
    for (const std::string& name : BalanceColumns(file)) {
      if (within || name != "time") needs.push_back({name});
    }
    const Header header = csv.FindHeader(needs);
    BalanceTable table(header, file, options, within);
    for (Cells cells; csv.Next(cells);) {
      header.CheckWidth(cells);
      sink(table.Read(cells, position.line));
    }
  });
}

}  // namespace reckon::statements
