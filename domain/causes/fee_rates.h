#pragma once

#include <optional>
#include <span>

#include "domain/causes/pattern.h"
#include "domain/rounding.h"

// Finding the rates behind fees, from the fees alone.
namespace reckon::causes {

struct FeePoint {
  int64_t amount_minor = 0;
  int64_t their_fee_minor = 0;
  int64_t our_fee_minor = 0;
};

struct Rate {
  // In units of 10^-kSettingExponent.
  int64_t percent = 0;
  int64_t fixed_minor = 0;
  Rounding rounding = Rounding::kHalfUp;

  bool Gives(int64_t amount_minor, int64_t fee_minor) const {
    return CheckedAdd(PercentOf(amount_minor, percent, rounding), fixed_minor) == fee_minor;
  }
};

struct RateChange {
  Rate theirs;
  Rate ours;

  bool Explains(const FeePoint& point) const {
    return theirs.Gives(point.amount_minor, point.their_fee_minor) &&
           ours.Gives(point.amount_minor, point.our_fee_minor);
  }
  Pattern Describe(Currency currency) const;
};

// The two rates that give, to the minor unit, the fees of the most points in a sample. Of those that do equally well,
// the simplest. Empty if too few share any. Amounts are positive.
std::optional<RateChange> FindRateChange(std::span<const FeePoint> points);

}  // namespace reckon::causes
