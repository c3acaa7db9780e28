#include "domain/rounding.h"

#include <limits>

#include "domain/errors.h"

namespace reckon {
namespace {

bool RoundsUp(Rounding rounding, __int128 whole, __int128 rest, int64_t over) {
  switch (rounding) {
    case Rounding::kHalfUp: return 2 * rest >= over;
    case Rounding::kHalfEven: return 2 * rest > over || (2 * rest == over && whole % 2 == 1);
    case Rounding::kUp: return rest > 0;
    default: return false;
  }
}

}  // namespace

int64_t Scale(int64_t value, int64_t times, int64_t over, Rounding rounding) {
  const __int128 product = static_cast<__int128>(value) * times;
  const __int128 size = product < 0 ? -product : product;
  const __int128 rounded = size / over + (RoundsUp(rounding, size / over, size % over, over) ? 1 : 0);
  if (rounded > std::numeric_limits<int64_t>::max()) throw InputRefused("an amount is too large to calculate with");
  return static_cast<int64_t>(product < 0 ? -rounded : rounded);
}

int64_t PowerOfTen(int exponent) {
  int64_t power = 1;
  for (int i = 0; i < exponent; ++i) power *= 10;
  return power;
}

int64_t PercentOf(int64_t amount_minor, int64_t percent_setting, Rounding rounding) {
  return Scale(amount_minor, percent_setting, 100 * PowerOfTen(kSettingExponent), rounding);
}

int64_t SettingInMinorUnits(int64_t amount_setting, Currency currency) {
  return Scale(amount_setting, PowerOfTen(currency.exponent()), PowerOfTen(kSettingExponent));
}

}  // namespace reckon
