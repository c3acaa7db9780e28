#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "domain/money.h"

namespace reckon::statements {

// Each names `column` when it refuses.

// In either letter case.
Currency ReadCurrency(std::string_view column, std::string_view text);

// The same for row after row, most of which repeat the currency of the one before.
class CurrencyReader {
 public:
  const Currency& Read(std::string_view column, std::string_view text) {
    if (text.size() != last_text_.size() || std::memcmp(text.data(), last_text_.data(), last_text_.size()) != 0) {
      last_ = ReadCurrency(column, text);
      text.copy(last_text_.data(), last_text_.size());
    }
    return last_;
  }

 private:
  std::array<char, 3> last_text_{'E', 'U', 'R'};
  Currency last_ = Currency::Of("EUR");
};

// A plain decimal, as programs write it, in units of 10^-exponent.
int64_t ReadDecimal(std::string_view column, std::string_view text, int exponent);

// For formats that give the direction apart.
int64_t ReadUnsigned(std::string_view column, std::string_view text, int exponent);

// An amount as people write it: grouped digits, either decimal mark, the currency's sign, brackets for a minus.
int64_t ReadAmount(std::string_view column, std::string_view text, Currency currency, int exponent,
                   std::optional<char> decimal_mark);

}  // namespace reckon::statements
