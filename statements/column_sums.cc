#include "statements/column_sums.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

#include "statements/amounts.h"

namespace reckon::statements {
namespace {

// Sums wrap, since a file need not have totals, and one that has none must not be refused for their size.
void Add(int64_t& sum, int64_t figure) { __builtin_add_overflow(sum, figure, &sum); }

int64_t Scaled(int64_t figure, int more_places) {
  for (; more_places > 0; --more_places) __builtin_mul_overflow(figure, 10, &figure);
  return figure;
}

// A program that adds in floating point writes 1246.8000000000002.
std::string WithoutFloatNoise(std::string_view text) {
  constexpr size_t kNoisyLength = 16;
  constexpr size_t kMostRealPlaces = 5;
  const size_t point = text.find('.');
  double number = 0;
  const bool noisy = text.size() >= kNoisyLength && point != text.npos && text.size() - point > kMostRealPlaces &&
                     absl::SimpleAtod(std::string(text), &number);
  if (!noisy) return std::string(text);
  std::string rounded = fmt::format("{:.4f}", number);
  rounded.erase(rounded.find_last_not_of('0') + 1);
  if (rounded.ends_with('.')) rounded.pop_back();
  return rounded;
}

}  // namespace

ColumnSums::ColumnSums(const RowMapping& mapping, const RowMapper& mapper)
    : mapping_(mapping), mapper_(mapper), figures_(mapper.figures()) {
  for (const Field field : kMoneyFields) {
    const FieldReader& reader = mapper.ReaderOf(field);
    const bool is_amount = field == Field::kAmount || field == Field::kAmountMinor;
    for (const Column& column : reader.columns()) {
      columns_.push_back({field, column, reader.is_plain() && !reader.has_constant(), is_amount, ""});
    }
  }
}

ColumnSums::SumsByColumn& ColumnSums::SumsOf(Currency currency) {
  if (last_ == nullptr || last_->first != currency) last_ = &*by_currency_.try_emplace(currency, columns_.size()).first;
  return last_->second;
}

std::optional<Currency> ColumnSums::CurrencyIn(Cells cells) const {
  const FieldReader& reader = mapper_.ReaderOf(Field::kCurrency);
  const Column* column = reader.is_plain() ? nullptr : reader.FirstFilledIn(cells);
  const auto text = column != nullptr ? column->In(cells) : reader.Text(cells);
  if (const auto currency = Currency::Find(text)) return currency;
  return Currency::Find(absl::AsciiStrToUpper(std::string(text)));
}

// A filtered row may have a currency that is not known. It is then taken to have two decimal places.
int ColumnSums::ExponentIn(Field field, Currency currency) const {
  static const Currency kWithUsualExponent = Currency::Of("EUR");
  return ExponentOf(field, mapping_, currency == Currency() ? kWithUsualExponent : currency);
}

int64_t ColumnSums::Figure(MoneyColumn& money, Cells cells, Currency currency) {
  const auto text = UnlessPlaceholder(money.column.In(cells));
  if (text.empty() || !money.unreadable.empty()) return 0;
  try {
    return ReadAmount(money.column.name, text, currency, ExponentIn(money.field, currency), mapping_.decimal_mark);
  } catch (const InputRefused& refusal) {
    money.unreadable = refusal.what();
    return 0;
  }
}

void ColumnSums::AddMapped(Cells cells, const RecordView& record) {
  Sums* sums = SumsOf(record.currency).data();
  for (MoneyColumn& money : columns_) {
    const int64_t of_field = figures_[static_cast<size_t>(money.field)];
    const int64_t figure = money.is_whole_field ? of_field : Figure(money, cells, record.currency);
    Sum& sum = (sums++)->mapped;
    Add(sum.written, figure);
    Add(sum.with_signs, money.is_amount && of_field != record.signed_amount_minor() ? -figure : figure);
  }
}

void ColumnSums::AddFiltered(Cells cells) {
  const Currency currency = CurrencyIn(cells).value_or(Currency());
  Sums* sums = SumsOf(currency).data();
  for (MoneyColumn& money : columns_) {
    const int64_t figure = Figure(money, cells, currency);
    Sum& sum = (sums++)->filtered;
    Add(sum.written, figure);
    Add(sum.with_signs, money.is_amount ? mapper_.SignInTotal(cells, figure) * figure : figure);
  }
}

int ColumnSums::ExponentOfRows(Field field) const {
  if (by_currency_.empty()) return ExponentIn(field, Currency());
  int exponent = 0;
  for (const auto& [currency, sums] : by_currency_) exponent = std::max(exponent, ExponentIn(field, currency));
  return exponent;
}

ColumnSums::Sums ColumnSums::Total(size_t index, int exponent, std::optional<Currency> only) const {
  Sums total;
  for (const auto& [currency, sums] : by_currency_) {
    if (only && currency != only) continue;
    const int more_places = exponent - ExponentIn(columns_[index].field, currency);
    for (const auto rows : {&Sums::mapped, &Sums::filtered}) {
      Add((total.*rows).written, Scaled((sums[index].*rows).written, more_places));
      Add((total.*rows).with_signs, Scaled((sums[index].*rows).with_signs, more_places));
    }
  }
  return total;
}

int64_t ColumnSums::FilteredSum(Field field, int exponent) const {
  int64_t sum = 0;
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (columns_[i].field != field) continue;
    if (!columns_[i].unreadable.empty()) Refuse("the total cannot be checked, since {}", columns_[i].unreadable);
    Add(sum, Total(i, exponent, std::nullopt).filtered.written);
    if (!mapper_.ReaderOf(field).is_summed()) break;
  }
  return sum;
}

bool ColumnSums::Check(Cells totals, Reading& reading) const {
  const std::optional<Currency> named = CurrencyIn(totals);
  // For the symbol that may stand by a figure.
  const Currency currency = named.value_or(by_currency_.empty() ? Currency() : by_currency_.begin()->first);
  const bool names_its_own = mapper_.ReaderOf(Field::kCurrency).FirstFilledIn(totals) != nullptr;
  bool has_figure = false;
  for (size_t i = 0; i < columns_.size(); ++i) {
    const MoneyColumn& money = columns_[i];
    const auto text = UnlessPlaceholder(money.column.In(totals));
    if (text.empty() || text.data() == FirstFilled(totals).data()) continue;
    has_figure = true;
    const std::string name = "the total of " + money.column.name;
    const int exponent = ExponentOfRows(money.field);
    const int64_t stated = ReadAmount(name, WithoutFloatNoise(text), currency, exponent, mapping_.decimal_mark);
    const auto [mapped, filtered] = Total(i, exponent, names_its_own ? named : std::nullopt);
    Sum all = mapped;
    Add(all.written, filtered.written);
    Add(all.with_signs, filtered.with_signs);
    // People add up a column as it stands or take refunds off it, over all rows or those that a filter shows.
    const bool agrees =
        stated == all.written || stated == all.with_signs || stated == mapped.written || stated == mapped.with_signs;
    if (!agrees && !money.unreadable.empty()) Refuse("{} cannot be checked, since {}", name, money.unreadable);
    reading.CheckTotal(name, stated, agrees ? stated : all.written, exponent);
  }
  return has_figure;
}

}  // namespace reckon::statements
