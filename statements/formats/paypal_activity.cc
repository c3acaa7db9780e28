#include <map>
#include <optional>
#include <string>

#include "statements/amounts.h"
#include "statements/dated_rows.h"
#include "statements/formats/paypal_columns.h"
#include "statements/formats/paypal_events.h"
#include "statements/formats/running_balance.h"
#include "statements/parser.h"
#include "statements/row_times.h"

namespace reckon::statements {
namespace {

bool OpensWithYear(std::string_view date) { return date.size() > 4 && IsDigits(date.substr(0, 4)); }

RowMapping MappingOfTimes(const PaypalColumns& columns, const RowMapping& mapping) {
  RowMapping times{.time_format = mapping.time_format};
  times.columns[Field::kDate] = columns.date.name;
  times.columns[Field::kTime] = columns.time.name;
  if (columns.zone) times.columns[Field::kTimezone] = columns.zone.name;
  return times;
}

class Activity : public DatedRows {
 public:
  Activity(const Header& header, Reading& reading)
      : reading_(reading),
        columns_(header, reading.options().mapping.row),
        times_(MappingOfTimes(columns_, reading.options().mapping.row), reading.zone(), header) {}

  std::vector<Column> DateColumns() const override { return {columns_.date}; }
  void Settle(DateOrder order) override { times_.Settle(order); }

  void ReadRow(Cells cells) override {
    cells_ = cells;
    const auto event = EventOfRow();
    const auto moves = columns_.MovesBalance(cells);
    if (!moves.value_or(!IsPaypalMemo(event))) return reading_.CountFiltered();

    RecordView record;
    record.currency = ReadCurrency(columns_.currency.name, columns_.currency.In(cells));
    const int64_t gross = Amount(columns_.gross, record.currency);
    const auto stated_net = AmountIfAny(columns_.net, record.currency);
    const int64_t fee = -AmountIfAny(columns_.fee, record.currency).value_or(0);
    const int64_t net = stated_net.value_or(CheckedAdd(gross, -fee));
    const auto balance = AmountIfAny(columns_.balance, record.currency);
    RunningBalance& running = balances_[record.currency];
    const Meaning meaning = MeaningOfPaypalEvent(event);
    // A withdrawal or a hold moves the balance while it is pending. A payment does only if the file shows it.
    if (!moves && !meaning.settlement_only && columns_.IsUnfinished(cells) &&
        !(balance && running.ContinuesWith(net, *balance))) {
      return reading_.CountFiltered();
    }

    record.net_minor = net;
    record.fee_minor = CheckedAdd(gross, -net);
    if (columns_.fee && fee != record.fee_minor) {
      reading_.Mismatch(fmt::format("net is {}, but gross less fee is {}", FormatMoney(net, record.currency),
                                    FormatMoney(CheckedAdd(gross, -fee), record.currency)));
    }
    if (!columns_.fee && !stated_net) record.fee_minor = record.net_minor = std::nullopt;
    SetPaypalMovement(record, meaning, gross, columns_.invoice.In(cells));
    record.channel_ref = columns_.id.In(cells);
    record.payout_batch = columns_.bank_reference.In(cells);
    record.occurred_at = ReadTime();
    if (balance && record.net_minor) {
      running.Add(net, *balance, record.occurred_at, reading_.position().line);
    } else if (net != 0) {
      running.Abandon();
    }
    reading_.Emit(record);
  }

  void CheckBalances() const {
    for (const auto& [currency, balance] : balances_) balance.Check(currency, reading_);
  }

 private:
  // The type counts before the code, so that a row gives one record whichever columns were chosen.
  std::string_view EventOfRow() {
    const auto type = columns_.type.In(cells_);
    auto known = events_.find(type);
    if (known == events_.end()) {
      constexpr size_t kMostTypes = 100;
      if (events_.size() == kMostTypes) events_.clear();
      known = events_.emplace(type, PaypalEventOfType(type)).first;
    }
    return known->second.empty() ? columns_.event.In(cells_) : known->second;
  }

  int64_t Amount(const Column& column, Currency currency) const {
    const auto text = column.In(cells_);
    auto mark = reading_.options().mapping.row.decimal_mark;
    // Yen have no decimals, so the mark in 1,500 or 1.500 stands between thousands.
    if (!mark && currency.exponent() == 0 && text.size() > 4) {
      if (text[text.size() - 4] == ',') mark = '.';
      if (text[text.size() - 4] == '.') mark = ',';
    }
    return ReadAmount(column.name, text, currency, currency.exponent(), mark);
  }

  // Older files write three dots for no amount.
  std::optional<int64_t> AmountIfAny(const Column& column, Currency currency) const {
    const auto text = column.In(cells_);
    return text.empty() || text == "..." ? std::nullopt : std::optional(Amount(column, currency));
  }

  Instant ReadTime() {
    const auto date = columns_.date.In(cells_);
    if (date.empty()) Refuse("{} is empty", columns_.date.name);
    // A spreadsheet of another country swaps day and month where it can, and leaves the other dates as text.
    if (!year_comes_first_) year_comes_first_ = OpensWithYear(date);
    if (year_comes_first_ != OpensWithYear(date)) {
      Refuse(
          "{} {} is not written as those above are, so a spreadsheet may have swapped days and months; use the file "
          "as PayPal gave it",
          columns_.date.name, Quoted(date));
    }
    return times_.Time(cells_);
  }

  Reading& reading_;
  PaypalColumns columns_;
  RowTimes times_;
  Cells cells_;
  std::optional<bool> year_comes_first_;
  std::map<std::string, std::string_view, std::less<>> events_;
  std::map<Currency, RunningBalance> balances_;
};

class PaypalActivityParser : public Parser {
 public:
  using Parser::Parser;

  void ReadMember(std::string_view /*name*/, ByteSource& bytes) override {
    auto lines = reading_.Lines(bytes);
    CsvReader csv(lines);
    const Header header = csv.FindHeader(PaypalColumns::Needed());
    Activity activity(header, reading_);
    ReadDatedRows(csv, header, reading_.position(), activity);
    activity.CheckBalances();
  }
};

}  // namespace

extern const Format kPaypalActivity{
    .name = "paypal_activity",
    .timezone = "America/Los_Angeles",
    .match_on_channel_ref = true,
    .cutoff_window = std::chrono::hours(1),
    .spans_days = true,
    .recognises = PaypalColumns::AreNamedIn,
    .make_parser = MakeParser<PaypalActivityParser>,
};

}  // namespace reckon::statements
