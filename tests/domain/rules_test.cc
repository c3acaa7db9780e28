#include <gtest/gtest.h>

#include <random>

#include "domain/coverage.h"
#include "domain/difference.h"
#include "domain/repair_guards.h"
#include "domain/rounding.h"

namespace reckon {
namespace {

template <Named Enum>
std::vector<Enum> All() {
  std::vector<Enum> values;
  for (const auto name : NamesOf(Enum{})) values.push_back(FromName<Enum>(name));
  return values;
}

TEST(Calendar, DaysAreCutInTheChannelsZone) {
  absl::TimeZone shanghai;
  absl::TimeZone berlin;
  ASSERT_TRUE(absl::LoadTimeZone("Asia/Shanghai", &shanghai) && absl::LoadTimeZone("Europe/Berlin", &berlin));
  const Instant at_0042 = SpanOf(ReconDate(2026, 3, 1), absl::UTCTimeZone()).begin + std::chrono::minutes(16 * 60 + 42);
  EXPECT_EQ(DateOf(at_0042, shanghai), ReconDate(2026, 3, 2));
  const auto length = [&](ReconDate date) { return SpanOf(date, berlin).end - SpanOf(date, berlin).begin; };
  EXPECT_EQ(length(ReconDate(2026, 3, 29)), std::chrono::hours(23));
  EXPECT_EQ(length(ReconDate(2026, 10, 25)), std::chrono::hours(25));
}

TEST(Coverage, AgreesWithASetOfInstants) {
  std::mt19937 random(1);
  const auto span = [](size_t begin, size_t end) { return Span{Instant(Duration(begin)), Instant(Duration(end))}; };
  for (int round = 0; round < 200; ++round) {
    std::array<Coverage, 2> coverages;
    std::array<std::bitset<40>, 2> sets;
    for (size_t i = 0; i < 12; ++i) {
      const size_t begin = random() % 30;
      const size_t end = begin + random() % 8;
      coverages[i % 2].Add(span(begin, end));
      for (size_t at = begin; at < end; ++at) sets[i % 2].set(at);
    }
    const Coverage common = coverages[0].Intersection(coverages[1]);
    for (size_t at = 0; at < 38; ++at) {
      ASSERT_EQ(coverages[0].Covers(span(at, at + 2)), sets[0][at] && sets[0][at + 1]);
      ASSERT_EQ(common.Covers(span(at, at + 1)), sets[0][at] && sets[1][at]);
    }
  }
}

int64_t AtRisk(const std::vector<int64_t>& billed, const std::vector<int64_t>& booked,
               Status billed_status = Status::kSuccess, std::string_view our_channel_ref = "C") {
  std::vector<RecordView> records;
  records.reserve(billed.size() + booked.size());
  for (const int64_t amount : billed) records.push_back({{.status = billed_status, .amount_minor = amount}, "M", "C"});
  for (const int64_t amount : booked) {
    records.push_back({{.side = Side::kInternal, .amount_minor = amount}, "M", our_channel_ref});
  }
  return FindingOf(JudgeGroups(records, {}, {.statements = {{ReconDate(), kAllKinds}}}).at(0)).AmountAtRiskMinor();
}

TEST(MoneyAtRisk, IsNeverJustTheSmallerSide) {
  EXPECT_EQ(AtRisk({100}, {130}), 30);
  EXPECT_EQ(AtRisk({100}, {5'000'000}, Status::kSuccess, "other"), 5'000'000);
  EXPECT_EQ(AtRisk({100}, {5'000'000}, Status::kFailed), 5'000'000);
  EXPECT_EQ(AtRisk({100}, {100, 5'000'000}), 5'000'000);
  EXPECT_EQ(AtRisk({70, 70}, {70, 70}), 70);
  EXPECT_EQ(AtRisk(std::vector<int64_t>(5, 9900), {9900}), 39'600);
  EXPECT_EQ(AtRisk(std::vector<int64_t>(kMostOtherRecords * 2 + 1, 1), {1}), kMostOtherRecords * 2);
}

TEST(DifferenceStates, NobodyDecidesWhileARepairIsUnderWay) {
  for (const auto status : {DiffStatus::kAutoRepairing, DiffStatus::kManualRepairing}) {
    for (const auto event : {DiffEvent::kIgnore, DiffEvent::kSettleByHand, DiffEvent::kRequestRepair}) {
      EXPECT_THROW(Advance({.status = status}, event, "", "finance"), DiffConflict);
    }
  }
}

TEST(DifferenceStates, OnlyReopeningLeavesAClosedStatus) {
  for (const auto event : All<DiffEvent>()) {
    if (event == DiffEvent::kTakeBack) {
      for (const auto closed : {DiffStatus::kIgnored, DiffStatus::kFixed})
        EXPECT_EQ(NextStatus(closed, event), DiffStatus::kWaitManualReview);
      continue;
    }
    EXPECT_EQ(NextStatus(DiffStatus::kIgnored, event).value_or(DiffStatus::kIgnored),
              event == DiffEvent::kMakeVoid ? DiffStatus::kVoid : DiffStatus::kIgnored);
    EXPECT_EQ(IsOpen(NextStatus(DiffStatus::kFixed, event).value_or(DiffStatus::kFixed)), event == DiffEvent::kReopen);
  }
  for (const auto status : All<DiffStatus>()) {
    EXPECT_EQ(NextStatus(status, DiffEvent::kRecordsAgree).has_value(), IsOpen(status));
  }
}

TEST(DifferenceStates, NoRerunUndoesWhatAPersonClosed) {
  Finding finding{.channel = Record(), .fingerprint = 1};
  const Difference closed =
      Advance({.id = 7, .finding = finding}, DiffEvent::kSettleByHand, "paid in cash", "finance").after;
  EXPECT_FALSE(Rejudge(&closed, &finding, "a rerun"));
  EXPECT_FALSE(Rejudge(&closed, nullptr, "a rerun"));
  finding.fingerprint = 2;
  const Difference successor = Rejudge(&closed, &finding, "a revision").value().after;
  EXPECT_EQ(std::pair(successor.id, successor.predecessor_id), std::pair(int64_t{0}, std::optional<int64_t>(7)));
}

TEST(DifferenceStates, ANoteDoesNotOutliveTheTypeThatItWasWrittenFor) {
  Finding finding{.type = DiffType::kInternalOnly, .internal = Record(), .fingerprint = 1};
  const Difference waiting{.status = DiffStatus::kWaitManualReview, .finding = finding, .note = "no repair suits it"};
  finding.fingerprint = 2;
  EXPECT_EQ(Rejudge(&waiting, &finding, "a run").value().after.note, waiting.note);
  finding.type = DiffType::kAmountMismatch;
  EXPECT_EQ(Rejudge(&waiting, &finding, "a run").value().after.note, "it became AMOUNT_MISMATCH after a run");
}

TEST(DifferenceStates, ARequestDoesNotCarryOverToOtherRecords) {
  Finding finding{.channel = Record(), .fingerprint = 1};
  const Difference requested{
      .status = DiffStatus::kManualRepairing, .finding = finding, .requested_action = RepairAction::kRefund};
  finding.fingerprint = 2;
  EXPECT_EQ(Rejudge(&requested, &finding, "a revision").value().after.requested_action, std::nullopt);
}

TEST(RepairGuards, TheBreakerTripsOnManyDifferencesOrOnMostOfASmallDay) {
  RepairGuards guards;
  const auto trips = [&](int64_t differences, int64_t records) {
    return guards.DifferenceBreaker(differences, records).has_value();
  };
  EXPECT_FALSE(trips(9, 9));
  EXPECT_TRUE(trips(10, 19));
  EXPECT_FALSE(trips(10, 20));
  EXPECT_FALSE(trips(100, 200));
  EXPECT_TRUE(trips(101, 2019));
  EXPECT_FALSE(trips(101, 2020));
  guards.breaker_difference_share = 1;
  EXPECT_FALSE(trips(60, 60));
}

TEST(RepairGuards, ACapIsInMajorUnitsOfEachCurrency) {
  const AmountCap any{.any_currency = ParseDecimal("1000.50", kSettingExponent)};
  EXPECT_EQ(any.MinorUnits(Currency::Of("CNY")), 100'050);
  EXPECT_EQ(any.MinorUnits(Currency::Of("JPY")), 1000);
  const AmountCap named{.by_currency = {{Currency::Of("KWD"), 1'0000}}};
  EXPECT_EQ(named.MinorUnits(Currency::Of("KWD")), 1000);
  EXPECT_EQ(named.MinorUnits(Currency::Of("CNY")), 0);
}

}  // namespace
}  // namespace reckon
