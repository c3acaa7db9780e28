#include "domain/money.h"

#include <fmt/core.h>

#include <algorithm>

#include "domain/errors.h"

namespace reckon {
namespace {

// Index is the exponent. Withdrawn currencies stay, since old statements hold them.
constexpr std::array<std::string_view, 5> kCodesByExponent = {
    "BEF BIF BYR CLP DJF ESP GNF GRD ISK ITL JPY KMF KRW LUF PTE PYG RWF UGX UYI VND VUV XAF XOF XPF",
    "",
    "AED AFN ALL AMD ANG AOA ARS ATS AUD AWG AZN BAM BBD BDT BGN BMD BND BOB BOV BRL BSD BTN BWP BYN BZD CAD CDF CHE "
    "CHF CHW CNH CNY COP COU CRC CUC CUP CVE CYP CZK DEM DKK DOP DZD EEK EGP ERN ETB EUR FIM FJD FKP FRF GBP GEL GHS "
    "GIP GMD GTQ GYD HKD HNL HRK HTG HUF IDR IEP ILS INR IRR JMD KES KGS KHR KPW KYD KZT LAK LBP LKR LRD LSL LTL LVL "
    "MAD MDL MGA MKD MMK MNT MOP MRO MRU MTL MUR MVR MWK MXN MXV MYR MZN NAD NGN NIO NLG NOK NPR NZD PAB PEN PGK PHP "
    "PKR PLN QAR RON RSD RUB SAR SBD SCR SDG SEK SGD SHP SIT SKK SLE SLL SOS SRD SSP STD STN SVC SYP SZL THB TJS TMT "
    "TOP TRY TTD TWD TZS UAH USD USN UYU UZS VED VEF VES WST XCD XCG YER ZAR ZMW ZWG ZWL",
    "BHD IQD JOD KWD LYD OMR TND",
    "CLF UYW",
};

constexpr size_t kLetters = 26;

constexpr size_t SlotOf(std::string_view code) {
  return ((code[0] - 'A') * kLetters + (code[1] - 'A')) * kLetters + (code[2] - 'A');
}

// Holds exponent + 1, so that zero means no such currency.
constexpr auto kExponents = [] {
  std::array<uint8_t, kLetters * kLetters * kLetters> table{};
  for (size_t exponent = 0; exponent < kCodesByExponent.size(); ++exponent) {
    const auto codes = kCodesByExponent[exponent];
    for (size_t at = 0; at < codes.size(); at += 4) table[SlotOf(codes.substr(at, 3))] = exponent + 1;
  }
  return table;
}();

bool AppendDigit(int64_t& units, char digit) {
  return digit >= '0' && digit <= '9' && !__builtin_mul_overflow(units, 10, &units) &&
         !__builtin_add_overflow(units, digit - '0', &units);
}

}  // namespace

int Currency::ExponentOf(std::string_view code) {
  const auto capital = [&](size_t at) { return code[at] >= 'A' && code[at] <= 'Z'; };
  return code.size() == 3 && capital(0) && capital(1) && capital(2) ? kExponents[SlotOf(code)] - 1 : -1;
}

Currency Currency::Of(std::string_view code) {
  if (const auto currency = Find(code)) return *currency;
  // Stored for a wallet entry that has no account, and so no currency.
  if (code == Currency().code()) return {};
  throw InputRefused(fmt::format("\"{}\" is not an ISO 4217 currency", code));
}

std::optional<int64_t> ParseDecimal(std::string_view text, int exponent) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  int64_t units = 0;
  size_t at = 0;
  for (; at < text.size() && text[at] != '.'; ++at) {
    if (!AppendDigit(units, text[at])) return std::nullopt;
  }
  const auto fraction = text.substr(std::min(at + 1, text.size()));
  if (at == 0 && fraction.empty()) return std::nullopt;
  const auto places = static_cast<size_t>(exponent);
  for (size_t place = 0; place < places; ++place) {
    if (!AppendDigit(units, place < fraction.size() ? fraction[place] : '0')) return std::nullopt;
  }
  if (fraction.find_first_not_of('0', places) != std::string_view::npos) return std::nullopt;
  return negative ? -units : units;
}

std::string FormatDecimal(int64_t units, int exponent) {
  const uint64_t magnitude = units < 0 ? 0 - static_cast<uint64_t>(units) : static_cast<uint64_t>(units);
  std::string digits = fmt::format("{:0{}}", magnitude, exponent + 1);
  if (exponent > 0) digits.insert(digits.size() - static_cast<size_t>(exponent), 1, '.');
  return units < 0 ? "-" + digits : digits;
}

std::string FormatMoney(int64_t amount_minor, Currency currency) {
  return fmt::format("{} {}", FormatDecimal(amount_minor, currency.exponent()), currency.code());
}

void RefuseOverflow() { throw InputRefused("the amounts add up to more than 64 bits can hold"); }

}  // namespace reckon
