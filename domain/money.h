#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace reckon {

// An ISO 4217 currency. The default is XXX, "no currency".
class Currency {
 public:
  Currency() = default;
  static std::optional<Currency> Find(std::string_view upper_case_code) {
    const int exponent = ExponentOf(upper_case_code);
    return exponent < 0 ? std::nullopt : std::optional(Currency(upper_case_code, exponent));
  }
  // Throws InputRefused for a code that is not in ISO 4217.
  static Currency Of(std::string_view upper_case_code);

  std::string_view code() const { return {code_.data(), code_.size()}; }
  int exponent() const { return exponent_; }
  auto operator<=>(const Currency&) const = default;
  bool operator==(const Currency& other) const {
    return std::bit_cast<uint32_t>(*this) == std::bit_cast<uint32_t>(other);
  }

 private:
  // Negative for an unknown code.
  static int ExponentOf(std::string_view code);
  Currency(std::string_view code, int exponent)
      : code_{code[0], code[1], code[2]}, exponent_(static_cast<int8_t>(exponent)) {}

  std::array<char, 3> code_{'X', 'X', 'X'};
  int8_t exponent_ = 0;
};

// Reads "-12.30" as a whole number of 10^-exponent units. Zeros may follow the last unit; other digits may not.
// Empty for anything else, overflow included.
std::optional<int64_t> ParseDecimal(std::string_view text, int exponent);
std::string FormatDecimal(int64_t units, int exponent);
// "12.30 CNY"
std::string FormatMoney(int64_t amount_minor, Currency currency);

[[noreturn]] void RefuseOverflow();

// Throws InputRefused on overflow.
inline int64_t CheckedAdd(int64_t a, int64_t b) {
  int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) RefuseOverflow();
  return sum;
}

struct Tally {
  int64_t count = 0;
  int64_t amount_minor = 0;

  Tally& operator+=(const Tally& other) {
    count += other.count;
    amount_minor = CheckedAdd(amount_minor, other.amount_minor);
    return *this;
  }
  Tally operator-() const { return {-count, -amount_minor}; }
  bool operator==(const Tally&) const = default;
};

}  // namespace reckon
