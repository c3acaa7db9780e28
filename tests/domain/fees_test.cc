#include "domain/fees.h"

#include <gtest/gtest.h>

#include <limits>

#include "domain/difference.h"
#include "domain/journal.h"

namespace reckon {
namespace {

constexpr ReconDate kDay(2026, 8, 18);

int64_t Setting(std::string_view text) { return ParseDecimal(text, kSettingExponent).value(); }

RecordView Billed(int64_t amount_minor, std::string_view currency = "EUR", Kind kind = Kind::kPayment) {
  RecordView record{{.kind = kind, .currency = Currency::Of(currency), .amount_minor = amount_minor, .date = kDay}};
  record.occurred_at = SpanOf(kDay, absl::UTCTimeZone()).begin;
  record.merchant_ref = "M1";
  return record;
}

RecordView BookedAs(const RecordView& billed) {
  RecordView ours = Billed(billed.amount_minor, billed.currency.code(), billed.kind);
  ours.side = Side::kInternal;
  return ours;
}

MatchRules RulesWith(std::vector<FeeRate> rates, int64_t tolerance_minor = 0) {
  return {.fees = std::make_shared<FeeSchedule>(std::move(rates), tolerance_minor), .check_net = true};
}

std::optional<Finding> FindingAmong(const std::vector<RecordView>& records, const MatchRules& rules) {
  Completeness complete{.statements = {{kDay, kAllKinds}}};
  complete.feed.Add({Instant::min(), Instant::max()});
  const auto groups = JudgeGroups(records, rules, complete);
  return groups.at(0).Is(Outcome::kDifference) ? std::optional(FindingOf(groups[0])) : std::nullopt;
}

TEST(Fees, AChargeAboveTheScheduleIsAMismatchOfTheExcess) {
  const FeeRate rate{.percent = Setting("2.9"), .fixed = Setting("1000")};
  RecordView billed = Billed(100'000, "KRW");
  billed.fee_minor = 3'900;
  EXPECT_FALSE(FindingAmong({billed, BookedAs(billed)}, RulesWith({rate})));

  billed.fee_minor = 4'000;
  const Finding finding = FindingAmong({billed, BookedAs(billed)}, RulesWith({rate})).value();
  EXPECT_EQ(finding.type, DiffType::kFeeMismatch);
  EXPECT_EQ(finding.AmountAtRiskMinor(), 100);
  EXPECT_EQ(finding.explanation, "the fee is 4000 KRW, and should be 3900 KRW");
  EXPECT_TRUE(FindingAmong({billed, BookedAs(billed)}, RulesWith({rate}, 99)));
  EXPECT_FALSE(FindingAmong({billed, BookedAs(billed)}, RulesWith({rate}, 100)));

  RecordView with_own_fee = BookedAs(billed);
  with_own_fee.fee_minor = 4'000;
  EXPECT_FALSE(FindingAmong({billed, with_own_fee}, RulesWith({rate})));
}

TEST(Fees, AllThatDiffersInAPairIsAtRisk) {
  const auto at_risk = [](const RecordView& billed, const RecordView& ours, DiffType type) {
    const Finding finding = FindingAmong({billed, ours}, RulesWith({{.percent = Setting("0.6")}})).value();
    EXPECT_EQ(finding.type, type);
    for (const auto& [currency, minor] : SurplusOf(finding)) EXPECT_GE(finding.AmountAtRiskMinor(), std::abs(minor));
    return finding.AmountAtRiskMinor();
  };
  RecordView billed = Billed(900'000);
  billed.fee_minor = 500'000;
  RecordView ours = BookedAs(Billed(899'999));
  EXPECT_EQ(at_risk(billed, ours, DiffType::kAmountMismatch), 500'000) << "the schedule's figure is not kept";
  ours.fee_minor = 5'400;
  EXPECT_EQ(at_risk(billed, ours, DiffType::kAmountMismatch), 494'600);
  ours.amount_minor = 900'001;
  EXPECT_EQ(at_risk(billed, ours, DiffType::kAmountMismatch), 494'601);

  billed.fee_minor = 5'400;
  billed.net_minor = 394'600;
  EXPECT_EQ(at_risk(billed, ours, DiffType::kAmountMismatch), 500'001);
  ours.amount_minor = 900'000;
  ours.fee_minor = 5'399;
  EXPECT_EQ(at_risk(billed, ours, DiffType::kFeeMismatch), 500'001);

  billed = Billed(100);
  billed.fee_minor = 500'000;
  billed.account = "one";
  ours.amount_minor = 100;
  ours.fee_minor = 1;
  ours.account = "another";
  EXPECT_EQ(at_risk(billed, ours, DiffType::kMerchantMismatch), 499'999);
}

TEST(Fees, RoundingMinimumAndCap) {
  const auto fee = [](int64_t amount_minor, Rounding rounding) {
    const FeeRate rate{.percent = Setting("1"), .minimum = Setting("0.05"), .cap = Setting("2"), .rounding = rounding};
    return rate.FeeOn(amount_minor, Currency::Of("EUR"));
  };
  EXPECT_EQ(fee(1250, Rounding::kHalfUp), 13);
  EXPECT_EQ(fee(1250, Rounding::kHalfEven), 12);
  EXPECT_EQ(fee(1350, Rounding::kHalfEven), 14);
  EXPECT_EQ(fee(1299, Rounding::kDown), 12);
  EXPECT_EQ(fee(1201, Rounding::kUp), 13);
  EXPECT_EQ(fee(1200, Rounding::kUp), 12);
  EXPECT_EQ(fee(100, Rounding::kHalfUp), 5);
  EXPECT_EQ(fee(std::numeric_limits<int64_t>::max(), Rounding::kHalfUp), 200);
}

TEST(Fees, TheMostSpecificRateInForceApplies) {
  const FeeSchedule fees({{.fixed = Setting("1")},
                          {.from = kDay, .until = kDay + 1, .fixed = Setting("2")},
                          {.method = "amex", .fixed = Setting("3")},
                          {.currency = Currency::Of("USD"), .fixed = Setting("4")}},
                         0);
  EXPECT_EQ(fees.ExpectedFee(Billed(9000), "visa", kDay - 1), 100);
  EXPECT_EQ(fees.ExpectedFee(Billed(9000), "visa", kDay), 200);
  EXPECT_EQ(fees.ExpectedFee(Billed(9000), "visa", kDay + 1), 200);
  EXPECT_EQ(fees.ExpectedFee(Billed(9000), "visa", kDay + 2), 100);
  EXPECT_EQ(fees.ExpectedFee(Billed(9000, "USD"), "visa", kDay), 400);
  EXPECT_EQ(fees.ExpectedFee(Billed(9000, "USD"), "amex", kDay), 300);
  EXPECT_EQ(fees.ExpectedFee(Billed(9000, "EUR", Kind::kChargeback), "visa", kDay), std::nullopt);
  EXPECT_THROW(FeeSchedule({{.fixed = 1}, {.fixed = 2}}, 0), UsageError);
}

TEST(Fees, ARateForLaterDaysLeavesEarlierOnesAsTheyWereJudged) {
  const MatchRules before = RulesWith({{.percent = 1}});
  const MatchRules after = RulesWith({{.until = kDay + 9, .percent = 1}, {.from = kDay + 10, .percent = 2}});
  EXPECT_EQ(DescribeFeeRules(before, kDay), DescribeFeeRules(after, kDay));
  EXPECT_NE(DescribeFeeRules(before, kDay + 9), DescribeFeeRules(after, kDay + 9));
}

TEST(Fees, ARefundReturnsWhatTheScheduleSays) {
  const auto fee = [](FeeOnRefund on_refund) {
    const FeeSchedule fees({{.percent = Setting("2"), .fixed = Setting("0.30"), .on_refund = on_refund},
                            {.kind = Kind::kRefund, .fixed = Setting("0.10")}},
                           0);
    return fees.ExpectedFee(Billed(5000, "EUR", Kind::kRefund), "", kDay);
  };
  EXPECT_EQ(fee(FeeOnRefund::kKept), 10);
  EXPECT_EQ(fee(FeeOnRefund::kPercentage), 10 - 100);
  EXPECT_EQ(fee(FeeOnRefund::kWhole), 10 - 130);
}

TEST(Fees, EachCaptureBearsTheFixedPart) {
  RecordView first = Billed(6000);
  RecordView second = Billed(4000);
  first.payment_id = "C1";
  second.payment_id = "C2";
  first.fee_minor = 70;
  second.fee_minor = 50;
  const MatchRules rules = RulesWith({{.percent = Setting("1"), .fixed = Setting("0.10")}});
  EXPECT_FALSE(FindingAmong({first, second, BookedAs(Billed(10'000))}, rules));
  second.fee_minor = 51;
  EXPECT_EQ(FindingAmong({first, second, BookedAs(Billed(10'000))}, rules).value().surplus_minor, -1);
}

TEST(Net, IsTheAmountAtTheStatedRateLessFeeAndTax) {
  RecordView billed = Billed(15'000, "JPY");
  billed.settlement_currency = Currency::Of("EUR");
  billed.exchange_rate = ParseDecimal("0.00625", kRateExponent);
  billed.fee_minor = 200;
  billed.tax_minor = 38;
  for (const int64_t net : {9136, 9137, 9138}) {
    billed.net_minor = net;
    EXPECT_FALSE(FindingAmong({billed, BookedAs(billed)}, RulesWith({}))) << net;
  }
  billed.net_minor = 9037;
  const Finding finding = FindingAmong({billed, BookedAs(billed)}, RulesWith({})).value();
  EXPECT_EQ(finding.type, DiffType::kNetMismatch);
  EXPECT_EQ(SurplusOf(finding), (std::map<Currency, int64_t>{{Currency::Of("EUR"), -100}}));
  EXPECT_NEAR(finding.AmountAtRiskMinor(), 160, 5);
  EXPECT_FALSE(FindingAmong({billed, BookedAs(billed)}, {}));
}

TEST(Merchant, APairUnderTwoAccountsIsAMismatch) {
  RecordView billed = Billed(1000);
  RecordView ours = BookedAs(billed);
  billed.account = "shop-1";
  EXPECT_FALSE(FindingAmong({billed, ours}, {}));
  ours.account = "shop-2";
  EXPECT_EQ(FindingAmong({billed, ours}, {}).value().type, DiffType::kMerchantMismatch);
}

TEST(Journal, BooksTheSurplusAgainstTheClearingAccount) {
  const JournalAccounts accounts{"clearing", "gain", "loss", {{DiffType::kUnexpectedChargeback, "chargebacks"}}};
  const Currency eur = Currency::Of("EUR");
  const auto lines = [&](const std::vector<RecordView>& records) {
    return LinesToReach(CorrectionFor(FindingAmong(records, {}).value(), accounts), {});
  };
  using Lines = std::vector<JournalLine>;
  EXPECT_EQ(lines({Billed(1005), BookedAs(Billed(1000))}), (Lines{{"clearing", eur, 5}, {"gain", eur, -5}}));
  EXPECT_EQ(lines({Billed(700), BookedAs(Billed(700)), BookedAs(Billed(700))}),
            (Lines{{"loss", eur, 700}, {"clearing", eur, -700}}));

  RecordView chargeback = Billed(2000, "EUR", Kind::kChargeback);
  chargeback.payout_batch = "41";
  EXPECT_EQ(lines({chargeback}), (Lines{{"chargebacks", eur, 2000}, {"clearing", eur, -2000}}));

  const Lines two_currencies = lines({Billed(1000), BookedAs(Billed(1000, "USD"))});
  EXPECT_EQ(two_currencies.size(), 4U);
  EXPECT_TRUE(IsBalanced(two_currencies));
  EXPECT_FALSE(IsBalanced(std::span(two_currencies).first(3)));
}

TEST(Journal, ALaterOneBooksOnlyWhatIsMissing) {
  const Currency eur = Currency::Of("EUR");
  using Lines = std::vector<JournalLine>;
  const Lines booked{{"loss", eur, 100}, {"clearing", eur, -100}};
  const Lines wanted{{"clearing", eur, 30}, {"gain", eur, -30}};
  EXPECT_EQ(LinesToReach(wanted, booked), (Lines{{"clearing", eur, 130}, {"gain", eur, -30}, {"loss", eur, -100}}));
  EXPECT_EQ(LinesToReach(booked, booked), Lines());
}

}  // namespace
}  // namespace reckon
