#include <random>

#include "statements/amounts.h"
#include "statements/text.h"
#include "statements/times.h"
#include "tests/statements/reading.h"

namespace reckon::statements {
namespace {

// The amount in minor units, or the refusal.
std::string Amount(std::string_view text, std::string_view code = "EUR", std::optional<char> mark = std::nullopt) {
  const auto currency = Currency::Of(code);
  try {
    return std::to_string(ReadAmount("amount", text, currency, currency.exponent(), mark));
  } catch (const InputRefused& refusal) {
    return refusal.what();
  }
}

std::string Time(std::string_view text, std::string_view format = "", const std::string& zone = "Asia/Shanghai") {
  try {
    return FormatInstant(TimeReader(Zone(zone), format).Read("time", text));
  } catch (const InputRefused& refusal) {
    return refusal.what();
  }
}

TEST(Amounts, EverySpellingGivesTheSameMoney) {
  for (const auto* text : {"1234.5", "+1234.50", "1234.5000", "1234,50", "1,234.50", "1.234,50", "1 234,5",
                           "1\u00a0234,50", "1'234.50", "€1,234.50", "1.234,50 €", "EUR 1234.50", "1.23450E+03"}) {
    EXPECT_EQ(Amount(text), "123450") << text;
  }
  for (const auto* text : {"-12.30", "(12.30)", "12.30-", "−12,30", "-€12.30", "€-12.30"})
    EXPECT_EQ(Amount(text), "-1230") << text;
  EXPECT_EQ(Amount("1,23,456.00", "INR"), "12345600");
  EXPECT_EQ(Amount("7E-02"), "7");
}

TEST(Amounts, WhatReadsBothWaysNeedsTheSetting) {
  for (const auto* text : {"1,234", "1.230", "-12,000"})
    EXPECT_TRUE(Contains(Amount(text), "set decimal_mark")) << text;
  EXPECT_EQ(Amount("1,234", "EUR", '.'), "123400");
  EXPECT_EQ(Amount("1.230", "EUR", '.'), "123");
  EXPECT_EQ(Amount("1.230", "EUR", ','), "123000");
  EXPECT_TRUE(Contains(Amount("12.30", "EUR", ','), "does not fit decimal_mark"));
  EXPECT_EQ(Amount("0.040"), "4");
}

TEST(Amounts, TheExponentBelongsToTheCurrency) {
  EXPECT_EQ(Amount("1500", "JPY"), "1500");
  EXPECT_EQ(Amount("1.234", "KWD"), "1234");
  EXPECT_TRUE(Contains(Amount("1500.50", "JPY"), "more than 0 decimal places"));
}

TEST(Amounts, RefusesWhatIsNotOne) {
  for (const auto* text : {"", "-", "NaN", "1,2,3", "12,34.50", "--1", "(-1)", "$12.30", "1.23E+05", "1e3",
                           "12.345,678.9", "99999999999999999999"}) {
    EXPECT_TRUE(Amount(text).starts_with("amount ")) << text;
  }
}

TEST(Amounts, AnyGroupingIsReadRightOrRefused) {
  std::mt19937_64 random(1);
  const std::vector<std::pair<std::string, char>> styles = {{"", '.'},  {"", ','},  {",", '.'},
                                                            {".", ','}, {" ", ','}, {"'", '.'}};
  for (int round = 0; round < 20'000; ++round) {
    const auto currency = Currency::Of(std::array{"JPY", "EUR", "KWD"}[random() % 3]);
    const auto& [separator, mark] = styles[random() % styles.size()];
    const auto minor = static_cast<int64_t>(random() >> (1 + random() % 63));
    auto text = FormatDecimal(minor, currency.exponent());
    size_t at = std::min(text.find('.'), text.size());
    if (at < text.size()) text[at] = mark;
    while (at > 3) text.insert(at -= 3, separator);
    ASSERT_EQ(Amount(text, currency.code(), mark), std::to_string(minor)) << text;
    const auto unaided = Amount(text, currency.code());
    ASSERT_TRUE(unaided == std::to_string(minor) || Contains(unaided, "ambiguous")) << text << ": " << unaided;
  }
}

TEST(Amounts, TheShortcutForShortOnesAgreesWithTheFullReading) {
  std::mt19937 random(3);
  for (int round = 0; round < 20'000; ++round) {
    const int exponent = static_cast<int>(random() % 6);
    std::string text(1 + random() % 9, '0');
    for (char& c : text) c = static_cast<char>(random() % 12 == 0 ? random() : '0' + random() % 10);
    if (std::ssize(text) > exponent) text[text.size() - exponent - 1] = '.';
    if (const auto units = ParseDecimal(text, exponent)) {
      ASSERT_EQ(ReadDecimal("amount", text, exponent), units) << text;
    } else {
      ASSERT_THROW(ReadDecimal("amount", text, exponent), InputRefused) << text;
    }
  }
}

TEST(Times, OneIsReadTheSameWhateverCameBefore) {
  std::mt19937 random(4);
  TimeReader times(Zone("Europe/Berlin"));
  std::string day;
  std::string ending;
  for (int round = 0; round < 5000; ++round) {
    if (round % 10 == 0) {
      day = std::array{"2026-03-29 ", "2026-10-25T", "2026-08-18 ", "2026-08-19 "}[random() % 4];
      ending = std::array{"", "Z", "+08:00", ".250", " PM", " a.m."}[random() % 6];
    }
    auto text = fmt::format("{}{:02}:{:02}:{:02}{}", day, random() % 25, random() % 61, random() % 61, ending);
    if (random() % 5 == 0) text[random() % text.size()] = "0159:x "[random() % 7];
    std::string read;
    try {
      read = FormatInstant(times.Read("time", text));
    } catch (const InputRefused& refusal) {
      read = refusal.what();
    }
    ASSERT_EQ(read, Time(text, "", "Europe/Berlin")) << text;
  }
}

TEST(Times, OneWithAPatternIsReadTheSameWhateverCameBefore) {
  const std::string zone = "Europe/Berlin";
  for (const char* pattern : {"%d %b %Y %H:%M:%S", "%H:%M:%S %d.%m.%y", "%d/%m/%Y %H:%M:%S", "%F %I:%M:%S %p"}) {
    TimeReader reader(Zone(zone), pattern);
    // The clocks change within these days.
    const absl::Time first = absl::FromCivil(absl::CivilDay(2026, 3, 26), Zone(zone));
    for (absl::Time time = first; time < first + absl::Hours(7 * 24); time += absl::Seconds(1789)) {
      const std::string text = absl::FormatTime(pattern, time, Zone(zone));
      ASSERT_EQ(ToUnixMillis(reader.Read("time", text)), absl::ToUnixMillis(time)) << text;
    }
  }
}

TEST(Times, EverySpellingGivesTheSameInstant) {
  for (const auto* text :
       {"2026-08-18T14:05:00+08:00", "2026-08-18T06:05:00Z", "2026-08-18 06:05:00 UTC", "2026-08-18 14:05:00.000",
        "2026-08-18 14:05", "2026/8/18 14:05:00", "2026/08/17 23:05:00 -0700", "2026-08-18 14:05:00+08",
        "20260818140500", "20260818T140500", "18.08.2026 14:05", "18/08/2026 14:05:00", "8/18/2026 2:05:00 PM",
        "18-Aug-26 14:05", "August 18, 2026 2:05 pm", "Tue, 18 Aug 2026 06:05:00 GMT", "2026年8月18日 下午2:05:00",
        "2026-08-18 14：05：00"}) {
    EXPECT_EQ(Time(text), "2026-08-18T06:05:00+00:00") << text;
  }
}

TEST(Times, WhatReadsBothWaysNeedsTheSetting) {
  for (const auto* text : {"03/04/2026", "18/08/26 10:00"})
    EXPECT_TRUE(Contains(Time(text), "Set time_format")) << text;
  EXPECT_EQ(Time("03/04/2026", "dmy", "UTC"), "2026-04-03T00:00:00+00:00");
  EXPECT_EQ(Time("03/04/2026", "mdy", "UTC"), "2026-03-04T00:00:00+00:00");
  EXPECT_EQ(Time("26-04-03 08h", "%y-%m-%d %Hh"), "2026-04-03T00:00:00+00:00");
  EXPECT_THROW(TimeReader(absl::UTCTimeZone(), "european"), UsageError);
}

TEST(Times, CountsFromTheEpochOnlyBySetting) {
  EXPECT_EQ(Time("1787033100.25", "epoch_seconds"), "2026-08-18T06:05:00.25+00:00");
  EXPECT_EQ(Time("1787033100250", "epoch_millis"), "2026-08-18T06:05:00.25+00:00");
  EXPECT_EQ(Time("1787033100250999", "epoch_micros"), "2026-08-18T06:05:00.25+00:00");
  EXPECT_TRUE(Contains(Time("1787033100"), "set time_format"));
  EXPECT_TRUE(Contains(Time("1787033100", "epoch_millis"), "does not fit time_format"));
  EXPECT_TRUE(Contains(Time("1787033100250", "epoch_seconds"), "does not fit time_format"));
}

TEST(Times, RefusesWhatNeverWas) {
  for (const auto* text : {"", "2026-02-30", "2026-08-18 25:00:00", "0000-00-00 00:00:00", "2026-08-18T", "46252.5",
                           "2026-08-18 10:00:00 IST", "2026-08-18T10:00:00+0"}) {
    EXPECT_TRUE(Time(text).starts_with("time ")) << text;
  }
  EXPECT_TRUE(Contains(Time("2026-03-29 02:30:00", "", "Europe/Berlin"), "clocks skip it"));
}

TEST(Times, LocalTimesComeBackThroughEveryChangeOfTheClocks) {
  std::mt19937_64 random(2);
  for (const auto* name : {"Asia/Shanghai", "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"}) {
    const auto zone = Zone(name);
    TimeReader times(zone);
    for (int round = 0; round < 20'000; ++round) {
      const auto time = absl::FromUnixSeconds(1'700'000'000 + static_cast<int64_t>(random() % 100'000'000));
      const auto text = absl::FormatTime("%Y-%m-%d %H:%M:%S", time, zone);
      const auto first = zone.At(absl::ToCivilSecond(time, zone)).pre;
      ASSERT_EQ(ToUnixMillis(times.Read("time", text)), absl::ToUnixMillis(first)) << text << " " << name;
      ASSERT_EQ(ToUnixMillis(times.Read("time", absl::FormatTime(time, zone))), absl::ToUnixMillis(time));
    }
  }
}

TEST(Amounts, BinaryNoiseIsRoundedAndAFractionOfACentIsNot) {
  for (const auto* text : {"0.30000000000000004", "0.29999999999999993", "0,30000000000002274"})
    EXPECT_EQ(Amount(text), "30") << text;
  EXPECT_EQ(Amount("-1246.7999999999997"), "-124680");
  EXPECT_EQ(Amount("1499.9999999999998", "JPY"), "1500");
  for (const auto* text : {"0.3001", "0.30000001", "0.30500000000000005", "0.3333333333333333", "12345678901.2309"})
    EXPECT_TRUE(Contains(Amount(text), "more than 2 decimal places")) << text;
}

TEST(Amounts, AnotherCurrencyIsNamed) {
  EXPECT_EQ(Amount("$54.00"), "amount \"$54.00\" is in $, but the row's currency is EUR");
  EXPECT_EQ(Amount("-10.00 USD"), "amount \"-10.00 USD\" is in USD, but the row's currency is EUR");
  EXPECT_TRUE(Contains(Amount("US$5", "CAD"), "is in US$"));
  EXPECT_EQ(Amount("US$5", "USD"), "500");
}

TEST(Times, MayEndInTheAbbreviationOfAZone) {
  EXPECT_EQ(Time("2026-08-18 10:00:00 CEST"), Time("2026-08-18T08:00:00Z"));
  EXPECT_EQ(Time("Aug 18, 2026 1:00 PM PDT"), Time("2026-08-18T20:00:00Z"));
  EXPECT_EQ(Time("2026-08-18 10:00:00 -0600 CST"), Time("2026-08-18T16:00:00Z"));
  EXPECT_EQ(Time("2026-08-18 10:00:00 CST"), Time("2026-08-18T02:00:00Z"));
  EXPECT_TRUE(Contains(Time("2026-08-18 10:00:00 CST", "", "Europe/Berlin"), "is not a time"));
  TimeReader times(Zone("Europe/Berlin"));
  const Instant summer = times.Read("time", "2026-10-25 02:30:00 CEST");
  EXPECT_EQ(times.Read("time", "2026-10-25 02:30:00 CET") - summer, std::chrono::hours(1));
}

}  // namespace
}  // namespace reckon::statements
