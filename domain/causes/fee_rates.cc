#include "domain/causes/fee_rates.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <vector>

namespace reckon::causes {
namespace {

constexpr size_t kSampleSize = 400;
constexpr size_t kSeeds = 16;
// Some of many arbitrary fees share a rate by chance, so a rate must explain one point in this many.
constexpr size_t kRarestShare = 20;
constexpr int64_t kHundredPercent = 1'000'000;
// 1%, 0.1%, 0.05%, 0.01% and 0.001%.
constexpr std::array<int64_t, 5> kPercentSteps = {10'000, 1'000, 500, 100, 10};
constexpr std::array kRoundings = {Rounding::kHalfUp, Rounding::kHalfEven, Rounding::kDown, Rounding::kUp};

using FeeOfSide = int64_t FeePoint::*;

// The simplest first: no fixed part, and a round percentage.
std::vector<Rate> RatesThrough(const FeePoint& small, const FeePoint& large, FeeOfSide fee) {
  std::vector<Rate> rates;
  const auto add_near = [&](double share, bool with_fixed_part) {
    if (std::abs(share) > 1) return;
    for (const int64_t step : kPercentSteps) {
      const int64_t percent = std::llround(share * kHundredPercent / static_cast<double>(step)) * step;
      for (const Rounding rounding : kRoundings) {
        const int64_t fixed = with_fixed_part ? large.*fee - PercentOf(large.amount_minor, percent, rounding) : 0;
        const Rate rate{percent, fixed, rounding};
        const bool one_direction = fixed == 0 || percent == 0 || (fixed < 0) == (percent < 0);
        if (one_direction && rate.Gives(small.amount_minor, small.*fee) && rate.Gives(large.amount_minor, large.*fee))
          rates.push_back(rate);
      }
    }
  };
  const auto real = [](int64_t minor) { return static_cast<double>(minor); };
  add_near(real(large.*fee) / real(large.amount_minor), false);
  if (large.amount_minor > small.amount_minor)
    add_near((real(large.*fee) - real(small.*fee)) / real(large.amount_minor - small.amount_minor), true);
  return rates;
}

std::optional<Rate> BestRateThrough(const FeePoint& small, const FeePoint& large, FeeOfSide fee,
                                    std::span<const FeePoint> sample) {
  std::optional<Rate> best;
  ptrdiff_t most = 0;
  for (const Rate& rate : RatesThrough(small, large, fee)) {
    const auto fitting =
        std::ranges::count_if(sample, [&](const FeePoint& p) { return rate.Gives(p.amount_minor, p.*fee); });
    if (fitting > most) std::tie(best, most) = std::pair(rate, fitting);
  }
  return best;
}

// Zero if chance could explain as many.
size_t SupportOf(const RateChange& change, std::span<const FeePoint> sample) {
  size_t fitting = 0;
  std::set<int64_t> amounts;
  for (const FeePoint& point : sample) {
    if (!change.Explains(point)) continue;
    ++fitting;
    amounts.insert(point.amount_minor);
  }
  // A line goes through any two points.
  const bool has_fixed_part = change.theirs.fixed_minor != 0 || change.ours.fixed_minor != 0;
  const bool proven = fitting >= kFewestMembers && fitting * kRarestShare >= sample.size() &&
                      (!has_fixed_part || amounts.size() >= kFewestMembers);
  return proven ? fitting : 0;
}

bool IsOneRate(const RateChange& change) {
  return change.theirs.percent == change.ours.percent && change.theirs.fixed_minor == change.ours.fixed_minor;
}

// Two ways of rounding differ only at some amounts, and there they look like fixed parts that are one minor unit apart.
std::vector<RateChange> ReadingsOf(const RateChange& change) {
  std::vector<RateChange> readings = {change};
  if (change.theirs.percent != change.ours.percent ||
      std::abs(change.theirs.fixed_minor - change.ours.fixed_minor) != 1)
    return readings;
  for (const Rate& rate : {change.ours, change.theirs}) {
    for (const Rounding theirs : kRoundings) {
      for (const Rounding ours : kRoundings)
        readings.push_back({{rate.percent, rate.fixed_minor, theirs}, {rate.percent, rate.fixed_minor, ours}});
    }
  }
  return readings;
}

// Lower is simpler.
int ComplexityOf(const RateChange& change) {
  int complexity = IsOneRate(change) ? 0 : 1;
  for (const Rate& rate : {change.theirs, change.ours}) {
    complexity += rate.fixed_minor != 0 ? std::ssize(kPercentSteps) : 0;
    complexity +=
        static_cast<int>(std::ranges::count_if(kPercentSteps, [&](int64_t s) { return rate.percent % s != 0; }));
  }
  return complexity;
}

std::string TextOf(const Rate& rate, Currency currency) {
  std::string percent = ShortDecimal(rate.percent, kSettingExponent, 2) + "%";
  if (rate.fixed_minor == 0) return percent;
  std::string fixed = FormatMoney(rate.fixed_minor, currency);
  return rate.percent == 0 ? std::move(fixed) : fmt::format("{} + {}", percent, fixed);
}

}  // namespace

Pattern RateChange::Describe(Currency currency) const {
  if (IsOneRate(*this)) return {Code::kFeeRounding, {{"rate", TextOf(ours, currency)}}};
  return {Code::kFeeRate, {{"theirs", TextOf(theirs, currency)}, {"ours", TextOf(ours, currency)}}};
}

std::optional<RateChange> FindRateChange(std::span<const FeePoint> points) {
  if (points.size() < kFewestMembers) return std::nullopt;
  std::vector<FeePoint> sample(std::min(points.size(), kSampleSize));
  for (size_t i = 0; i < sample.size(); ++i) sample[i] = points[i * points.size() / sample.size()];
  std::ranges::stable_sort(sample, {}, &FeePoint::amount_minor);

  std::optional<RateChange> best;
  std::pair<size_t, int> best_rank;
  const auto consider = [&](const FeePoint& small, const FeePoint& large) {
    const auto theirs = BestRateThrough(small, large, &FeePoint::their_fee_minor, sample);
    const auto ours = theirs ? BestRateThrough(small, large, &FeePoint::our_fee_minor, sample) : std::nullopt;
    if (!theirs || !ours) return;
    for (const RateChange& change : ReadingsOf({*theirs, *ours})) {
      const std::pair rank(SupportOf(change, sample), -ComplexityOf(change));
      if (rank.first > 0 && rank > best_rank) std::tie(best, best_rank) = std::pair(change, rank);
    }
  };
  // Amounts that lie far apart tell a rate most exactly.
  const size_t seeds = std::min(kSeeds, sample.size());
  const auto seed = [&](size_t i) -> const FeePoint& { return sample[i * (sample.size() - 1) / (seeds - 1)]; };
  for (size_t large = seeds; large-- > 0 && best_rank.first < sample.size();) {
    for (size_t small = 0; small <= large; ++small) consider(seed(small), seed(large));
  }
  return best;
}

}  // namespace reckon::causes
