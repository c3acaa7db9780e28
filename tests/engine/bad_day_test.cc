#include <gtest/gtest.h>

#include "domain/review_tally.h"
#include "engine/mass_opening.h"

namespace reckon::engine {
namespace {

DiffChange Opened(DiffType type, int64_t id = 1) {
  Finding finding{.type = type};
  Record& billed = finding.channel.emplace();
  billed.kind = Kind::kPayment;
  billed.status = Status::kSuccess;
  billed.currency = Currency::Of("CNY");
  billed.amount_minor = 100;
  DiffChange step = OpenDifference(finding, std::nullopt, "a statement");
  step.after.id = id;
  return step;
}

TEST(BadDay, AnOrdinaryDayIsLeftToTheRepairPass) {
  std::vector steps(kMostOpenedOnOrdinaryDay / 4, Opened(DiffType::kNetMismatch));
  OpenForPeopleIfMany(steps, /*share=*/0.25);
  EXPECT_EQ(steps.front().after.status, DiffStatus::kInit);
  EXPECT_EQ(steps.front().reason, "a statement");
}

TEST(BadDay, OnlyWhatNoRepairSuitsOpensForPeople) {
  std::vector steps(kMostOpenedOnOrdinaryDay / 4, Opened(DiffType::kNetMismatch));
  steps.push_back(Opened(DiffType::kChannelOnly));
  OpenForPeopleIfMany(steps, /*share=*/0.25);
  EXPECT_EQ(steps.front().after.status, DiffStatus::kWaitManualReview);
  EXPECT_EQ(steps.front().after.version, 1);
  EXPECT_EQ(steps.front().reason, "a statement; no automatic repair suits this NET_MISMATCH");
  EXPECT_EQ(steps.back().after.status, DiffStatus::kInit);
}

TEST(BadDay, OneEventNeverMixesTenants) {
  ReviewTally tally({{DiffType::kChannelOnly, kMostAnnouncedSingly - 1}});
  EXPECT_TRUE(tally.Add(Opened(DiffType::kChannelOnly, 1).after, "north"));
  EXPECT_FALSE(tally.Add(Opened(DiffType::kChannelOnly, 9).after, "north"));
  EXPECT_FALSE(tally.Add(Opened(DiffType::kChannelOnly, 4).after, "north"));
  EXPECT_FALSE(tally.Add(Opened(DiffType::kChannelOnly, 5).after, "south"));
  EXPECT_TRUE(tally.Add(Opened(DiffType::kNetMismatch, 6).after, "north"));

  ASSERT_EQ(tally.many().size(), 2);
  const auto& [likeness, many] = *tally.many().begin();
  EXPECT_EQ(likeness.tenant, "north");
  EXPECT_EQ(std::tuple(many.count, many.at_risk_minor, many.first_id, many.last_id), std::tuple(2, 200, 4, 9));
}

}  // namespace
}  // namespace reckon::engine
