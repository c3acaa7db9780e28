#include "engine/lone_list.h"

#include <gmock/gmock.h>

#include "engine/lone_outcomes.h"

namespace reckon::engine {
namespace {

using std::chrono::hours;
using std::chrono::minutes;
using testing::ElementsAre;
using testing::Pair;

TEST(LoneList, TakesOnlyTheLoneRecordsOfWhatIsLeftOver) {
  const SplitLeftOver split =
      SplitOffLoneRecords({.left_over = {{1, 10}, {2, 20}, {2, 21}, {3, 30}, {4, 40}}, .lone = {1, 3}});
  EXPECT_THAT(split.lone.records, ElementsAre(LoneRecord{1, 10}, LoneRecord{3, 30}));
  EXPECT_THAT(split.others, ElementsAre(Pair(2, 20), Pair(2, 21), Pair(4, 40)));
  EXPECT_EQ(split.lone.Find(3), &split.lone.records.back());
  EXPECT_EQ(split.lone.Find(2), nullptr);
}

TEST(LoneList, IsNotMadeForAFewOrForASmallShare) {
  const auto is_full = [](size_t lone, int64_t records) {
    return IsFullOfLoneRecords({.totals = {{TotalKey{}, Tally{records, 0}}}, .lone = std::vector<RefHash>(lone)});
  };
  EXPECT_FALSE(is_full(7, 7));
  EXPECT_TRUE(is_full(8, 8));
  EXPECT_TRUE(is_full(100, 800));
  EXPECT_FALSE(is_full(100, 801));
}

TEST(LoneList, MayBeOverdueOnceAnyOfItsTimesIsCovered) {
  const MatchRules rules{.start_date = ReconDate(2026, 3, 1)};
  const Instant midnight = SpanOf(rules.start_date, rules.zone).begin;
  const auto with_feed = [&](Duration from, Duration to) {
    const Completeness completeness{.feed = Coverage({midnight + from, midnight + to})};
    return MayBeOverdue({midnight + hours(8), midnight + hours(16)}, completeness, rules);
  };
  EXPECT_FALSE(with_feed(hours(0), hours(8) + minutes(10)));
  EXPECT_TRUE(with_feed(hours(0), hours(8) + minutes(11)));
  EXPECT_FALSE(with_feed(hours(12), hours(12) + minutes(20)));
  EXPECT_TRUE(with_feed(hours(12), hours(12) + minutes(21)));
  EXPECT_TRUE(with_feed(hours(16) - minutes(10), hours(24)));
  EXPECT_FALSE(with_feed(hours(16) - minutes(9), hours(24)));
}

}  // namespace
}  // namespace reckon::engine
