#include "domain/orders.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <deque>

#include "domain/journal.h"
#include "domain/lists.h"
#include "domain/repair_strategies.h"

namespace reckon {
namespace {

const ReconDate kDay(2026, 3, 1);

class OrdersTest : public testing::Test {
 protected:
  // Both sides have it, and only ours names the order.
  Trade& Add(const OrderRules& channel, Kind kind, const std::string& number, int day, int64_t minor,
             const std::string& order) {
    Record row;
    row.kind = kind;
    row.currency = Currency::Of("EUR");
    row.amount_minor = minor;
    row.date = kDay + day;
    row.occurred_at = Instant() + std::chrono::days(day);
    row.merchant_ref = number;
    row.channel_ref = "C" + number;
    Record ours = row;
    ours.side = Side::kInternal;
    ours.order_ref = order;
    Trade& trade = trades_.emplace_back(channel, row, ours);
    (kind == Kind::kPayment ? payments_ : returns_).push_back(&trade);
    return trade;
  }

  Trade& Pay(const OrderRules& channel, const std::string& number, int day, int64_t minor = 1000) {
    return Add(channel, Kind::kPayment, number, day, minor, "O7");
  }

  // Each difference's payment and surplus.
  std::string Found() {
    const auto describe = [this] {
      const auto one = [](const DuplicatePayment& d) {
        return fmt::format("{} {}", d.payment->billed->merchant_ref, d.found.finding.AmountAtRiskMinor());
      };
      return absl::StrJoin(Pluck(FindDuplicatePayments(payments_, returns_), one), ", ");
    };
    std::string found = describe();
    std::ranges::reverse(payments_);
    std::ranges::reverse(returns_);
    EXPECT_EQ(describe(), found);
    return found;
  }

  Finding TheFinding() const { return FindDuplicatePayments(payments_, returns_).at(0).found.finding; }

  OrderRules cards_{"cards", "", 360};
  OrderRules wallet_{"wallet", "", 360};
  std::deque<Trade> trades_;
  Trades payments_;
  Trades returns_;
};

TEST_F(OrdersTest, TheLatestPaymentBearsTheSurplus) {
  Pay(wallet_, "B", 200);
  EXPECT_EQ(Found(), "");
  Pay(cards_, "A", 0);
  EXPECT_EQ(Found(), "B 1000");
  EXPECT_EQ(TheFinding().explanation,
            "the order O7 has 2 payments of 10.00 EUR: A at cards on 2026-03-01, B at wallet on 2026-09-17");
  EXPECT_TRUE(Suits(RepairAction::kRefund, TheFinding()) && RefundSettles(TheFinding()));
  EXPECT_EQ(AutomaticActionFor(TheFinding()), std::nullopt);
  EXPECT_FALSE(TellsSurplus(TheFinding()));
  Pay(cards_, "C", 201);
  EXPECT_EQ(Found(), "C 2000");
  EXPECT_FALSE(RefundSettles(TheFinding()));
}

TEST_F(OrdersTest, OnlyDistinctEqualBookedPaymentsOfOneTenantCount) {
  Pay(cards_, "A", 0);
  Pay(cards_, "other amount", 1, 999);
  Pay(cards_, "other currency", 1).billed->currency = Currency::Of("USD");
  Pay(cards_, "other tenant", 1).booked->tenant = "north";
  Pay(cards_, "lost callback", 1).booked->status = Status::kProcessing;
  Pay(cards_, "failed", 1).billed->status = Status::kFailed;
  Pay(wallet_, "seen twice", 1).billed->channel_ref = "CA";
  Pay(cards_, "a year later", 361);
  EXPECT_EQ(Found(), "");
}

TEST_F(OrdersTest, TheShorterReachOfTwoChannelsHolds) {
  wallet_.within_days = 20;
  Pay(cards_, "A", 0);
  Pay(wallet_, "B", 21);
  EXPECT_EQ(Found(), "");
  Pay(wallet_, "C", 41);
  EXPECT_EQ(Found(), "C 1000");
}

TEST_F(OrdersTest, ReturnsComeOffAndTheirReversalsGoBackOn) {
  Pay(cards_, "A", 0);
  Pay(wallet_, "B", 1);
  Add(wallet_, Kind::kRefund, "R0", 2, 1000, "O7").billed->status = Status::kFailed;
  Add(wallet_, Kind::kRefund, "R1", 2, 400, "O7");
  EXPECT_EQ(Found(), "B 600");
  EXPECT_FALSE(Suits(RepairAction::kRefund, TheFinding()));
  Add(cards_, Kind::kChargeback, "D1", 3, 1000, "CA");
  EXPECT_EQ(Found(), "");
  Add(cards_, Kind::kChargebackReversal, "D1", 4, 1000, "");
  EXPECT_EQ(Found(), "B 600");
}

TEST_F(OrdersTest, AReturnGoesToThePaymentThatItFitsBest) {
  Pay(cards_, "deposit", 0, 300);
  Pay(cards_, "A", 0);
  Pay(cards_, "B", 1);
  Pay(wallet_, "C", 2);
  Add(cards_, Kind::kRefund, "R1", 3, 300, "O7");
  Add(cards_, Kind::kRefund, "of another channel's number", 3, 1000, "C");
  EXPECT_EQ(Found(), "C 2000");
  Add(wallet_, Kind::kRefund, "R2", 3, 1000, "O7");
  EXPECT_EQ(Found(), "B 1000");
}

TEST_F(OrdersTest, ALostOrderIsToldOfAPaymentThatWasKept) {
  const Trade& paid = Pay(cards_, "A", 0);
  Trade& lost = Pay(wallet_, "O7", 1);
  lost.booked.reset();
  EXPECT_TRUE(PaysTheSameOrder(lost, paid));
  EXPECT_FALSE(PaysTheSameOrder(lost, lost));
  EXPECT_FALSE(PaysTheSameOrder(lost, Pay(cards_, "deposit", 0, 300)));
  EXPECT_EQ(DescribeAsAlreadyPaid(lost, {&paid}, returns_), "the order O7 is already paid by A at cards on 2026-03-01");
  Add(cards_, Kind::kRefund, "R1", 0, 1000, "A");
  EXPECT_EQ(DescribeAsAlreadyPaid(lost, {&paid}, returns_), std::nullopt);
}

TEST_F(OrdersTest, TheOrderOfACaptureIsNotUsed) {
  Trade& capture = Pay(cards_, "A", 0);
  std::swap(capture.billed->order_ref, capture.booked->order_ref);
  EXPECT_EQ(capture.order(), "O7");
  cards_.rows_name_orders = false;
  EXPECT_EQ(capture.order(), "");
}

TEST(Prints, ASetFindsExactlyItsOwnInAList) {
  PrintList list;
  PrintSet set(100);
  std::vector<Print> expected;
  for (RefHash n = 0; n < 10'000; ++n) {
    list.Add(PrintOf(std::to_string(n)), n);
    if (n % 100 != 0) continue;
    expected.push_back(PrintOf(std::to_string(n)));
    EXPECT_TRUE(set.Add(expected.back()));
  }
  EXPECT_FALSE(set.Add(expected.front()));
  EXPECT_EQ(set.Among(list.Pack().prints), Distinct(expected));
}

TEST(Prints, PackingKeepsStepsOfAnySize) {
  const std::vector<Print> prints = {0, 0, 0xffff'fffe, 0x1'ffff'fffd, 0x2'ffff'fffd, 0xff'ffff'ffff};
  PrintList list;
  for (const Print print : prints) list.Add(print, static_cast<RefHash>(print >> 8));
  PrintList unpacked;
  unpacked.Add(list.Pack());
  ASSERT_EQ(unpacked.size(), prints.size());
  for (size_t at = 0; at < prints.size(); ++at) {
    EXPECT_EQ(unpacked.PrintAt(at), prints[at]);
    EXPECT_EQ(unpacked.HashAt(at), prints[at] >> 8);
  }
}

}  // namespace
}  // namespace reckon
