#include "statements/amounts.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <array>
#include <string>
#include <utility>

#include "statements/text.h"

namespace reckon::statements {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kGroupDigits = 3;

struct Symbol {
  std::string_view text;
  std::string_view currencies;
};
constexpr auto kSymbols = std::to_array<Symbol>({
    {"US$", "USD"},
    {"HK$", "HKD"},
    {"R$", "BRL"},
    {"$", "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP"},
    {"€", "EUR"},
    {"£", "GBP"},
    {"¥", "CNY CNH JPY"},
    {"￥", "CNY CNH JPY"},
    {"元", "CNY CNH TWD"},
    {"円", "JPY"},
    {"₹", "INR"},
    {"₩", "KRW"},
});

bool TakeAtEitherEnd(std::string_view& text, std::string_view mark) {
  if (!Take(text, mark)) {
    if (!text.ends_with(mark)) return false;
    text.remove_suffix(mark.size());
  }
  text = Trim(text);
  return true;
}

bool TakeMinus(std::string_view& text) {
  if (text.starts_with('(') && text.ends_with(')')) {
    text = Trim(text.substr(1, text.size() - 2));
    return true;
  }
  return TakeAtEitherEnd(text, "-") || TakeAtEitherEnd(text, "−");
}

void DropSymbol(std::string_view& text, Currency currency) {
  if (TakeAtEitherEnd(text, currency.code())) return;
  for (const auto& symbol : kSymbols) {
    if (Contains(symbol.currencies, currency.code()) && TakeAtEitherEnd(text, symbol.text)) return;
  }
}

// `bare` is without the sign of its own currency.
void RefuseOtherCurrency(std::string_view column, std::string_view text, std::string_view bare, Currency currency) {
  constexpr size_t kCodeLetters = 3;
  if (bare.empty() || (IsDigit(bare.front()) && IsDigit(bare.back())) || currency == Currency()) return;
  const auto refuse = [&](std::string_view mark) {
    Refuse("{} {} is in {}, but the row's currency is {}", column, Quoted(text), mark, currency.code());
  };
  for (const auto code :
       {bare.substr(0, kCodeLetters), bare.substr(bare.size() - std::min(bare.size(), kCodeLetters))}) {
    if (const auto other = Currency::Find(code); other && *other != currency) refuse(code);
  }
  for (const auto& symbol : kSymbols) {
    if (!Contains(symbol.currencies, currency.code()) && TakeAtEitherEnd(bare, symbol.text)) refuse(symbol.text);
  }
}

// A program that counts in binary fractions writes 0.30000000000000004 or 0.29999999999999993 for 0.30.
std::optional<int64_t> ReadWithoutNoise(std::string_view plain, int exponent) {
  constexpr size_t kExactDigits = 12;
  constexpr size_t kShortestRun = 4;
  const size_t point = plain.find('.');
  const size_t end = point + 1 + exponent;
  if (point == kNone || end >= plain.size()) return std::nullopt;
  const auto rest = plain.substr(end);
  const size_t run = std::min(rest.find_first_not_of(rest[0]), rest.size());
  if (!IsDigits(rest) || (rest[0] != '0' && rest[0] != '9')) return std::nullopt;
  if (run < kShortestRun || point + exponent + run < kExactDigits) return std::nullopt;
  const auto units = ParseDecimal(plain.substr(0, exponent == 0 ? point : end), exponent);
  return units ? std::optional(CheckedAdd(*units, rest[0] == '9' ? 1 : 0)) : std::nullopt;
}

// 1,234 and 1.234, but a point before as many digits as the currency has is Reckon's own spelling.
bool ReadsBothWays(std::string_view number, int exponent) {
  if (number.size() <= kGroupDigits + 1 || number.size() > 2 * kGroupDigits + 1) return false;
  const size_t at = number.size() - kGroupDigits - 1;
  const bool marked = number[at] == ',' || (number[at] == '.' && exponent != kGroupDigits);
  return marked && number[0] != '0' && IsDigits(number.substr(0, at)) && IsDigits(number.substr(at + 1));
}

// The last mark is the decimal one, unless it comes twice.
char DecimalMarkOf(std::string_view number) {
  const size_t last = number.find_last_of(".,");
  if (last == kNone) return '.';
  if (number.find(number[last]) == last) return number[last];
  return number[last] == '.' ? ',' : '.';
}

// Groups are of three digits, or in India of two before the last.
std::optional<std::string> Ungrouped(std::string_view whole) {
  const size_t first = whole.find_first_of("., '");
  if (first == kNone) return std::string(whole);
  if (first == 0 || first > kGroupDigits || whole[0] == '0') return std::nullopt;
  const char separator = whole[first];
  std::string digits(whole.substr(0, first));
  for (whole.remove_prefix(first); !whole.empty();) {
    whole.remove_prefix(1);
    const auto group = whole.substr(0, whole.find(separator));
    whole.remove_prefix(group.size());
    if (!IsDigits(group) || (group.size() != kGroupDigits && (group.size() != 2 || whole.empty()))) return std::nullopt;
    digits.append(group);
  }
  return digits;
}

[[noreturn]] void RefuseNumber(std::string_view column, std::string_view text, std::string_view plain, int exponent) {
  if (text.empty()) Refuse("{} is empty", column);
  const size_t point = plain.find('.');
  if (point != kNone && ParseDecimal(plain.substr(0, point + 1 + exponent), exponent) &&
      IsDigits(plain.substr(point + 1))) {
    Refuse("{} {} has more than {} decimal places", column, Quoted(text), exponent);
  }
  Refuse("{} {} is not an amount", column, Quoted(text));
}

// A spreadsheet rounds what it shows as 1.23E+05, so the digits must reach the minor unit.
std::optional<int64_t> ReadScientific(std::string_view column, std::string_view number, int exponent) {
  const size_t e = number.find_first_of("Ee");
  if (e == kNone || !IsDigit(number[0]) || (e != 1 && (e < 3 || number[1] != '.'))) return std::nullopt;
  constexpr int kMostDigits = 18;
  const auto power = ParseDecimal(number.substr(e + 1), 0);
  if (!power || *power > kMostDigits || *power < -exponent) return std::nullopt;
  const int places = static_cast<int>(*power) + exponent;
  if (std::cmp_less(e == 1 ? 0 : e - 2, places))
    Refuse("{} {} may be rounded; write all its digits", column, Quoted(number));
  return ParseDecimal(number.substr(0, e), places);
}

// Reads what nearly every amount is, up to seven digits with a point before the last `exponent`, without a branch that
// depends on its length. Negative for anything else.
inline int64_t ReadShortDecimal(std::string_view text, size_t exponent) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  const size_t size = text.size();
  if (size < 4 || size > 8 || exponent + 2 > size || text[size - exponent - 1] != '.') return -1;
  const size_t unused_bits = 8 * (8 - size);
  const uint64_t bytes =
      uint64_t{WordAt<uint32_t>(&text[0])} << unused_bits | uint64_t{WordAt<uint32_t>(&text[size - 4])} << 32;
  const uint64_t values = bytes ^ (kEachByte * '0') << unused_bits;
  const uint64_t before_point = (uint64_t{1} << 8 * (7 - exponent)) - 1;
  uint64_t digits = (values & before_point) << 8 | (values & ~before_point << 8);
  if (((digits | (digits + kEachByte * (0x80 - 10))) & kEachByte * 0x80) != 0) return -1;
  // Each step joins neighbours into numbers of twice as many digits.
  digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
  digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
  return static_cast<uint32_t>(digits * 10'000 + (digits >> 32));
}

[[gnu::noinline]] int64_t ReadSpelledAmount(std::string_view column, std::string_view text, Currency currency,
                                            int exponent, std::optional<char> decimal_mark) {
  auto bare = text;
  bool negative = TakeMinus(bare);
  DropSymbol(bare, currency);
  if (!negative) negative = TakeMinus(bare);
  if (!negative) Take(bare, "+");
  RefuseOtherCurrency(column, text, bare, currency);
  if (const auto units = ReadScientific(column, bare, exponent)) return negative ? -*units : *units;
  std::string spaced(bare);
  absl::StrReplaceAll({{"\u00a0", " "}, {"\u202f", " "}, {"\u2009", " "}, {"’", "'"}}, &spaced);
  const std::string_view number = spaced;
  if (!decimal_mark && ReadsBothWays(number, exponent)) {
    Refuse("{} {} is ambiguous: the mark may stand before decimals or between thousands; set decimal_mark", column,
           Quoted(text));
  }
  const size_t mark = number.find(decimal_mark.value_or(DecimalMarkOf(number)));
  auto plain = Ungrouped(number.substr(0, mark));
  if (!plain && decimal_mark) Refuse("{} {} does not fit decimal_mark \"{}\"", column, Quoted(text), *decimal_mark);
  if (!plain || plain->starts_with('-') || plain->starts_with('+')) RefuseNumber(column, text, "", exponent);
  if (mark != kNone) plain->append(".").append(number.substr(mark + 1));
  auto units = ParseDecimal(*plain, exponent);
  if (!units) units = ReadWithoutNoise(*plain, exponent);
  if (!units) RefuseNumber(column, text, *plain, exponent);
  return negative ? -*units : *units;
}

}  // namespace

Currency ReadCurrency(std::string_view column, std::string_view text) {
  if (const auto currency = Currency::Find(text)) return *currency;
  if (const auto currency = Currency::Find(absl::AsciiStrToUpper(std::string(text)))) return *currency;
  Refuse("{} {} is not an ISO 4217 currency", column, Quoted(text));
}

int64_t ReadDecimal(std::string_view column, std::string_view text, int exponent) {
  if (const int64_t units = ReadShortDecimal(text, exponent); units >= 0) return units;
  if (const auto units = ParseDecimal(text, exponent)) return *units;
  RefuseNumber(column, text, text, exponent);
}

int64_t ReadUnsigned(std::string_view column, std::string_view text, int exponent) {
  const int64_t units = ReadDecimal(column, text, exponent);
  if (units < 0) Refuse("{} {} is negative", column, Quoted(text));
  return units;
}

int64_t ReadAmount(std::string_view column, std::string_view text, Currency currency, int exponent,
                   std::optional<char> decimal_mark) {
  const bool three_decimals = text.size() > kGroupDigits && text[text.size() - kGroupDigits - 1] == '.';
  if (decimal_mark == '.' || (!decimal_mark && !three_decimals)) {
    if (const int64_t units = ReadShortDecimal(text, exponent); units >= 0) return units;
    if (const auto units = ParseDecimal(text, exponent)) return *units;
  }
  return ReadSpelledAmount(column, text, currency, exponent, decimal_mark);
}

}  // namespace reckon::statements
