#pragma once

#include <map>

#include "domain/money.h"

// Running sums of minor units. They throw InputRefused on overflow.
namespace reckon {

inline void AddTo(int64_t& sum_minor, int64_t more_minor) { sum_minor = CheckedAdd(sum_minor, more_minor); }

inline void AddTo(std::map<Currency, int64_t>& sums_minor, const std::map<Currency, int64_t>& more_minor) {
  for (const auto& [currency, minor] : more_minor) AddTo(sums_minor[currency], minor);
}

}  // namespace reckon
