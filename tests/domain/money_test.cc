#include "domain/money.h"

#include <gtest/gtest.h>

#include <limits>
#include <random>

#include "domain/errors.h"

namespace reckon {
namespace {

TEST(Money, TheExponentBelongsToTheCurrency) {
  EXPECT_EQ(ParseDecimal("1200", Currency::Of("JPY").exponent()), 1200);
  EXPECT_EQ(ParseDecimal("1200", Currency::Of("CNY").exponent()), 120000);
  EXPECT_EQ(ParseDecimal("1.2", Currency::Of("KWD").exponent()), 1200);
  EXPECT_THROW(Currency::Of("RMB"), InputRefused);
}

TEST(Money, OnlyZerosMayFollowTheMinorUnit) {
  EXPECT_EQ(ParseDecimal("-0.04000", 2), -4);
  EXPECT_EQ(ParseDecimal("0.42600", 2), std::nullopt);
}

TEST(Money, RefusesWhatIsNotAPlainDecimal) {
  for (const auto* text : {"", "-", ".", "1e3", "1,00", "1.2.3", " 1", "--1", "92233720368547758.08"}) {
    EXPECT_EQ(ParseDecimal(text, 2), std::nullopt) << text;
  }
}

TEST(Money, FormattingAndParsingAreInverse) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 10'000; ++round) {
    const auto units = static_cast<int64_t>(random()) >> (1 + round % 63);
    EXPECT_EQ(ParseDecimal(FormatDecimal(units, round % 5), round % 5), units);
  }
}

TEST(Money, SumsDoNotWrap) { EXPECT_THROW(CheckedAdd(std::numeric_limits<int64_t>::max(), 1), InputRefused); }

}  // namespace
}  // namespace reckon
