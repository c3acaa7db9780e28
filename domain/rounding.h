#pragma once

#include <cstdint>

#include "domain/money.h"
#include "domain/names.h"

namespace reckon {

// Of an amount's size, so that what is given back rounds as what was charged.
enum class Rounding : uint8_t { kHalfUp, kHalfEven, kDown, kUp };
constexpr auto NamesOf(Rounding) { return Names("half_up", "half_even", "down", "up"); }

// Configured amounts and percentages are whole numbers of 10^-kSettingExponent, so that they suit any currency.
inline constexpr int kSettingExponent = 4;

// value * times / over, exactly. `over` is positive. Throws InputRefused if the result overflows.
int64_t Scale(int64_t value, int64_t times, int64_t over, Rounding rounding = Rounding::kHalfUp);

int64_t PowerOfTen(int exponent);
int64_t PercentOf(int64_t amount_minor, int64_t percent_setting, Rounding rounding = Rounding::kHalfUp);
int64_t SettingInMinorUnits(int64_t amount_setting, Currency currency);

}  // namespace reckon
