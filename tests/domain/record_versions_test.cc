#include "domain/record_versions.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "domain/time_versions.h"

namespace reckon {
namespace {

constexpr ReconDate kDay(2026, 3, 1);
const VersionArrival kFeed{RecordSource::kLiveFeed};
const VersionArrival kPartial{RecordSource::kPartialFile};

VersionArrival ExportOf(ReconDate day, bool replace = false) { return {RecordSource::kExport, {day, day}, replace}; }

RecordVersion Paid(uint64_t content, std::optional<int64_t> version = {}, ReconDate date = kDay) {
  return {.version = version, .settled = true, .content = content, .date = date};
}
RecordVersion Unfinished(uint64_t content) { return {.unfinished = true, .content = content, .date = kDay}; }
RecordVersion Cancelled(uint64_t content) { return {.content = content, .date = kDay}; }

// One payment_id, stored as the database would.
class History {
 public:
  // Deliveries with the same `file` have the same bytes.
  VersionPlan Deliver(const VersionArrival& arrival, const std::vector<RecordVersion>& incoming, int file = 0) {
    for (size_t i = 0; i < stored_.size(); ++i) {
      stored_[i].same_source = stored_[i].source == arrival.source;
      stored_[i].same_file = file != 0 && files_[i] == file;
    }
    VersionPlan plan = PlanVersions(stored_, current_, incoming, arrival);
    if (!plan.conflicts.empty()) return plan;
    for (const size_t i : plan.ended) stored_[i].in_force = false;
    const auto stated = [&](size_t i) {
      return StoredVersion{incoming[i], arrival.source, arrival.covers.DayThatHolds(incoming[i].date)};
    };
    for (const size_t i : plan.restated) Add(stated(i), file, false);
    for (const size_t i : plan.keep) Add(stated(i), file, i == plan.current);
    if (plan.fall_back_to) Add(stored_[*plan.fall_back_to], files_[*plan.fall_back_to], true);
    if (plan.withdrawn) Add({{.deleted = true}, RecordSource::kExport, kDay, /*in_force=*/false}, file, true);
    return plan;
  }

  // Zero if the record does not exist.
  uint64_t Content() const { return current_ ? stored_[*current_].content : 0; }
  size_t size() const { return stored_.size(); }

 private:
  void Add(StoredVersion version, int file, bool is_current) {
    version.was_current = is_current;
    if (is_current) current_ = stored_.size();
    stored_.push_back(version);
    files_.push_back(file);
  }

  std::vector<StoredVersion> stored_;
  std::vector<int> files_;
  std::optional<size_t> current_;
};

TEST(FlowVersions, TheHighestNumberIsCurrentInAnyOrder) {
  std::vector<RecordVersion> versions = {
      Paid(1, 1), {.version = 2, .content = 2}, {.version = 2, .deleted = true}, Paid(1, 1)};
  std::mt19937 random(1);
  for (int round = 0; round < 50; ++round) {
    std::ranges::shuffle(versions, random);
    const VersionPlan plan = PlanVersions({}, std::nullopt, versions);
    EXPECT_TRUE(versions.at(plan.current.value()).deleted);
    EXPECT_EQ(plan.keep.size(), 3);
  }
}

TEST(FlowVersions, OfTwoAtOneTimeTheLaterCountsUnlessItIsAStepBack) {
  const int64_t noon = VersionAt(FromUnixMillis(1'787'054'400'000));
  const RecordVersion waiting{.version = noon, .unfinished = true, .content = 1, .date = kDay};
  for (const VersionArrival& arrival : {kFeed, kPartial, ExportOf(kDay)}) {
    History history;
    EXPECT_TRUE(history.Deliver(arrival, {waiting, Paid(2, noon), Paid(3, noon), waiting}).conflicts.empty());
    EXPECT_EQ(history.Content(), 3);
    const size_t stored = history.size();
    history.Deliver(arrival, {waiting, Paid(2, noon), Paid(3, noon), waiting});
    EXPECT_EQ(std::pair(history.Content(), history.size()), std::pair(uint64_t{3}, stored));
    history.Deliver(arrival, {Paid(4, noon)});
    EXPECT_EQ(history.Content(), 4);
    history.Deliver(arrival, {Paid(5, noon - 1)});
    EXPECT_EQ(history.Content(), 4);
  }
  History history;
  history.Deliver(kFeed, {Paid(2, noon), {.version = noon, .deleted = true}, Paid(2, noon)});
  EXPECT_EQ(history.Content(), 0);
}

TEST(FlowVersions, AnEndOnTheWholeMinuteFollowsAnUnfinishedStateOfThatMinute) {
  const auto at = [](int64_t second) { return VersionAt(FromUnixMillis(1'787'054'400'000 + second * 1000)); };
  const auto waiting = [&](int64_t second) {
    return RecordVersion{.version = at(second), .unfinished = true, .content = 1, .date = kDay};
  };
  for (const VersionArrival& arrival : {kFeed, kPartial, ExportOf(kDay)}) {
    const auto after = [&](const RecordVersion& first, const RecordVersion& second) {
      History history;
      history.Deliver(arrival, {first});
      history.Deliver(arrival, {second});
      return history.Content();
    };
    EXPECT_EQ(after(waiting(4), Paid(2, at(0))), 2);
    EXPECT_EQ(after(Paid(2, at(0)), waiting(59)), 2);
    EXPECT_EQ(after(waiting(60), Paid(2, at(0))), 1);
    EXPECT_EQ(after(waiting(4), Paid(2, at(1))), 1);
    EXPECT_EQ(after(Paid(3, at(4)), Paid(2, at(0))), 3);
  }
}

TEST(FlowVersions, AKnownNumberDoesNotOutdoARowThatCameLaterWithoutOne) {
  History history;
  history.Deliver(kFeed, {Paid(1, 1), Paid(2, 2), Paid(3)});
  history.Deliver(kFeed, {Paid(1, 1)});
  history.Deliver(kFeed, {Paid(2, 2)});
  EXPECT_EQ(history.Content(), 3);
  EXPECT_TRUE(History(history).Deliver(kFeed, {Paid(4, 3)}).current);
  EXPECT_TRUE(History(history).Deliver(kFeed, {{.version = 2, .deleted = true}}).current);
}

TEST(FlowVersions, WithoutNumbersOnlyAStepBackToAnUnfinishedStateIsStale) {
  for (const VersionArrival& arrival : {kFeed, kPartial, ExportOf(kDay)}) {
    History history;
    history.Deliver(arrival, {Paid(1)});
    EXPECT_TRUE(history.Deliver(arrival, {Paid(1)}).keep.empty());
    EXPECT_EQ(history.Deliver(arrival, {Unfinished(2)}).stale.size(), 1);
    EXPECT_EQ(history.Deliver(arrival, {Unfinished(2)}).stale.size(), 1);
    EXPECT_EQ(history.Content(), 1);
    history.Deliver(arrival, {Cancelled(3)});
    EXPECT_EQ(history.Content(), 3);
  }
  EXPECT_EQ(History().Deliver(kPartial, {Paid(1), Unfinished(2)}).stale, std::vector<size_t>{1});
}

TEST(FlowVersions, AnIdKeepsItsKindUnlessAPersonReplacesIt) {
  for (const std::optional<int64_t> version : {std::optional<int64_t>(), {1}, {3}}) {
    for (const VersionArrival& arrival : {kFeed, kPartial, ExportOf(kDay)}) {
      History history;
      history.Deliver(arrival, {Paid(1, version ? std::optional(2) : std::nullopt)});
      RecordVersion refund = Paid(2, version);
      refund.kind = Kind::kRefund;
      EXPECT_EQ(history.Deliver(arrival, {refund}).conflicts.size(), 1);
      if (arrival.source == RecordSource::kLiveFeed) continue;
      history.Deliver(ExportOf(kDay, /*replace=*/true), {refund});
      EXPECT_EQ(history.Content(), 2);
    }
  }
}

TEST(FlowVersions, GoodBadGoodEndsWithTheGoodFile) {
  const std::vector<std::pair<std::vector<RecordVersion>, std::vector<RecordVersion>>> good_and_bad = {
      {{Paid(1)}, {Paid(2)}},       {{Unfinished(1)}, {Paid(2)}}, {{Paid(1, 1)}, {Paid(2, 9)}},
      {{Paid(1, 1)}, {Paid(2, 1)}}, {{Paid(1, 1)}, {}},           {{}, {Paid(2, 1)}}};
  for (const auto& [good, bad] : good_and_bad) {
    for (const VersionArrival& good_as : {kPartial, ExportOf(kDay)}) {
      for (const VersionArrival& bad_as : {kPartial, ExportOf(kDay)}) {
        // Only an export takes a record away, and only from itself.
        const bool both_exports = good_as.source == RecordSource::kExport && bad_as.source == RecordSource::kExport;
        if (!both_exports && (good.empty() || bad.empty() || good_as.source != bad_as.source)) continue;
        History history;
        history.Deliver(good_as, good, 1);
        history.Deliver(bad_as, bad, 2);
        history.Deliver(good_as, good, 1);
        EXPECT_EQ(history.Content(), good.empty() ? 0 : 1);
      }
    }
  }
}

TEST(FlowVersions, AnOldExportDoesNotUndoWhatAFeedOrALaterDaySaid) {
  History fed;
  fed.Deliver(ExportOf(kDay), {Paid(1, 1)}, 1);
  fed.Deliver(kFeed, {Paid(2, 2)});
  EXPECT_EQ(fed.Deliver(ExportOf(kDay, /*replace=*/true), {Paid(1, 1)}, 1).stale.size(), 1);
  EXPECT_EQ(fed.Content(), 2);

  History paid_next_day;
  paid_next_day.Deliver(ExportOf(kDay), {Unfinished(1)}, 1);
  paid_next_day.Deliver(ExportOf(kDay + 1), {Paid(2, {}, kDay + 1)}, 2);
  paid_next_day.Deliver(ExportOf(kDay), {Unfinished(1)}, 1);
  EXPECT_EQ(paid_next_day.Content(), 2);
}

TEST(FlowVersions, ARecordOfAnotherDayIsHeldByTheExportThatBroughtIt) {
  History history;
  history.Deliver(ExportOf(kDay), {Paid(1, {}, kDay + 1)});
  EXPECT_FALSE(history.Deliver(ExportOf(kDay + 1), {}).withdrawn);
  history.Deliver(ExportOf(kDay + 5), {Paid(1, {}, kDay + 1)});
  EXPECT_EQ(history.size(), 1);
  EXPECT_TRUE(history.Deliver(ExportOf(kDay), {}).withdrawn);
}

TEST(FlowVersions, OnceAnExportLacksARecordItIsAsIfItNeverHadIt) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    std::mt19937 random(seed);
    const bool numbered = seed % 2 == 0;
    const VersionArrival& other_source = seed % 4 < 2 ? kFeed : kPartial;
    History with_exports;
    History without;
    for (int64_t step = 0, number = 1; step < 8; ++step) {
      number += static_cast<int64_t>(random() % 2);
      const RecordVersion next = numbered ? Paid(number, number) : Paid(1 + random() % 3);
      if (random() % 3 == 0) {
        with_exports.Deliver(other_source, {next});
        without.Deliver(other_source, {next});
      } else {
        with_exports.Deliver(ExportOf(kDay), std::vector(random() % 3 == 0 ? 0 : 1, next));
      }
    }
    with_exports.Deliver(ExportOf(kDay), {});
    ASSERT_EQ(with_exports.Content(), without.Content()) << "seed " << seed;
  }
}

}  // namespace
}  // namespace reckon
