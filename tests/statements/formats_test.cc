// What holds for every format, on its fixture.

#include <set>

#include "domain/match_key.h"
#include "statements/lines.h"
#include "tests/statements/reading.h"

namespace reckon::statements {
namespace {

class EveryFormat : public testing::TestWithParam<const Format*> {
 protected:
  const Format& format_ = *GetParam();
  const std::string bytes_ = Fixture(format_.name);
  const std::string expected_ = Fixture(format_.name, "records");
};

INSTANTIATE_TEST_SUITE_P(Statements, EveryFormat, testing::ValuesIn(AllFormats().begin(), AllFormats().end()),
                         [](const auto& test) { return std::string(test.param->name); });

TEST_P(EveryFormat, GivesTheExpectedRecords) { EXPECT_EQ(ReadStatement(format_.name, bytes_).Text(), expected_); }

TEST_P(EveryFormat, IsRecognised) {
  const auto outcome = ReadStatement("", bytes_);
  EXPECT_EQ(outcome.result.format, &format_);
  EXPECT_EQ(outcome.Text(), expected_);
}

TEST_P(EveryFormat, RecordsPointToTheirLines) {
  uint32_t last = 1;
  for (const auto& record : ReadStatement(format_.name, bytes_).records) {
    EXPECT_GE(record.line, last);
    last = record.line;
  }
  EXPECT_GT(last, 1U);
  EXPECT_LE(last, std::ranges::count(bytes_, '\n'));
}

TEST_P(EveryFormat, StepsOfOnePaymentAreNotDuplicates) {
  const KeyRules rules{.match_on = format_.match_on_channel_ref ? MatchOn::kChannelRef : MatchOn::kMerchantRef,
                       .refunds_scoped_to_order = format_.refunds_scoped_by_order};
  std::set<std::string> keys;
  for (const auto& record : ReadStatement(format_.name, bytes_).records) {
    const auto key = KeyOf(View(record), rules).Text();
    EXPECT_TRUE(record.settlement_only || keys.insert(key).second) << key;
  }
}

TEST_P(EveryFormat, PiecesOfAnySizeReadTheSame) {
  for (unsigned seed = 1; seed <= 20; ++seed) {
    EXPECT_EQ(ReadMembers("", {{"statement", bytes_}}, {.date = ReconDate(2026, 8, 18)}, seed).Text(), expected_);
  }
}

TEST_P(EveryFormat, LineEndsDoNotMatter) {
  const auto with_lf = Contains(bytes_, "\r\n") ? Replaced(bytes_, "\r\n", "\n") : bytes_;
  for (const auto& bytes : {Replaced(with_lf, "\n", "\r\n"), Replaced(with_lf, "\n", "\r"), with_lf + "\n\n",
                            with_lf.substr(0, with_lf.size() - 1)}) {
    EXPECT_EQ(ReadStatement(format_.name, bytes).Text(), expected_);
  }
}

std::string RecordLinesOf(const Outcome& outcome) {
  const std::string text = outcome.Text();
  return text.substr(0, text.rfind('\n', text.find(" records, totals")) + 1);
}

TEST_P(EveryFormat, ACutFileNeverPassesItsTotalsWithFewerRecords) {
  const auto whole = ReadStatement(format_.name, bytes_);
  for (size_t size = 0; size < bytes_.size(); ++size) {
    const auto cut = ReadStatement(format_.name, bytes_.substr(0, size));
    if (!cut.fault.empty()) {
      ASSERT_TRUE(cut.fault.starts_with("line ")) << cut.fault;
    } else if (format_.name == "paypal_activity") {
      // A running balance vouches for the rows that are there, and cannot know of later ones.
      ASSERT_TRUE(expected_.starts_with(RecordLinesOf(cut))) << "cut at " << size;
    } else if (whole.result.control_totals == ControlTotals::kOk && !cut.records.empty()) {
      ASSERT_EQ(cut.Text(), expected_) << "cut at " << size;
    }
  }
}

TEST_P(EveryFormat, RefusesTheFilesOfOtherFormats) {
  for (const Format* other : AllFormats()) {
    EXPECT_EQ(ReadStatement(format_.name, Fixture(other->name)).refused, other != &format_) << other->name;
  }
}

TEST_P(EveryFormat, RefusesAnEndlessLine) {
  EXPECT_TRUE(
      Refused(ReadStatement(format_.name, "<a>" + std::string(2 * kMaxLineBytes, 'x')), "longer than the limit"));
}

TEST(Registry, NamesWhatItDoesNotKnow) {
  EXPECT_THROW(FormatNamed("wechat"), UsageError);
  EXPECT_TRUE(Refused(ReadStatement("", "a,b\n1,2\n"), "line 1: no known format opens with \"a,b\""));
  EXPECT_TRUE(Refused(ReadMembers("mt940", {}), "holds no file"));
}

}  // namespace
}  // namespace reckon::statements
