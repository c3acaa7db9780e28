#include "tests/simulation/simulation.h"

#include <gtest/gtest.h>

#include "tests/simulation/live_histories.h"
#include "tests/simulation/memory/stores.h"
#include "tests/simulation/rule_histories.h"

namespace reckon::simulation {
namespace {

void ExpectNoFaultIn(const std::map<uint64_t, const char*>& seeds, const auto& history_of) {
  for (const auto& [seed, what] : seeds) {
    const History history = history_of(seed);
    EXPECT_FALSE(Simulate(history, OpenMemoryDeployment).fault) << what << "\n"
                                                                << ReportFailure(seed, history, OpenMemoryDeployment);
  }
}

Counts SimulateSeeds(uint64_t seeds, History (*history_of)(uint64_t)) {
  Counts counts;
  for (uint64_t seed = 1; seed <= seeds && !testing::Test::HasFailure(); ++seed) {
    const Simulated simulated = Simulate(history_of(seed), OpenMemoryDeployment);
    EXPECT_FALSE(simulated.fault) << ReportFailure(seed, history_of(seed), OpenMemoryDeployment);
    counts += simulated.counts;
  }
  return counts;
}

TEST(Simulation, RulesKeepEveryPromise) {
  const Counts counts = SimulateSeeds(5'000, HistoryWithRules);
  EXPECT_GT(counts.rule_matches, 300);
  EXPECT_GT(counts.broken_matches, 50);
}

TEST(Simulation, RareHistoriesWithRulesKeepEveryPromise) {
  ExpectNoFaultIn({{20'623, "a record of another party comes under a row's reference, just before its repair"},
                   {28'154, "such a row is joined by an unpaid attempt that has only its other reference"},
                   {57'801, "a match by hand is taken back just before an undo, and a rule takes its row"}},
                  HistoryWithRules);
}

TEST(Simulation, ARulePassOverSomeDaysGivesWhatOneOverAllWould) {
  EXPECT_GT(SimulateSeeds(100, LongHistoryOfBank).rule_matches, 300);
}

TEST(Simulation, RareHistoriesWithLiveRowsKeepEveryPromise) {
  ExpectNoFaultIn(
      {{2'520, "an undo brings a decided row back, which a rule would match with a difference"},
       {3'003, "a repaired live row is billed in parts, on two days"},
       {3'905, "a repaired row goes, while an equal live row lies beyond the lookback"},
       {6'132, "a statement takes a decided live difference over, and a rule had matched its row"},
       {6'743, "an undo gives an open live difference its statement back"},
       {9'975, "a fuller report of a repaired live row lies beyond the lookback"},
       {13'566, "a record takes a repaired live row's group to another day"},
       {15'834, "a repaired live row is told again with another amount, beyond the lookback of its statement"},
       {44'447, "an undo parts the rows of two statements that both fit a repaired live row, and one was decided"},
       {66'910, "a change of zone takes a decided live row beyond the lookback of an equal row"},
       {79'683, "a change of zone takes a repaired live row beyond the lookback of a row with its reference"},
       {85'046, "a repaired live row's statement is a day earlier, and so beyond the lookback of its next use"},
       {87'668, "a record comes just before its row's repair, while an equal row lies beyond the lookback"}},
      HistoryWithLiveRows);
}

TEST(Simulation, LiveRowsKeepEveryPromise) {
  const Counts counts = SimulateSeeds(2'500, HistoryWithLiveRows);
  EXPECT_GT(counts.live_repairs, 1'000);
  EXPECT_GT(counts.takeovers, 500);
}

// The differences that are open once every day has a statement, if nobody repairs or decides anything.
std::multiset<uint64_t> FinalDifferences(History history, bool with_live_rows) {
  using enum Act;
  std::erase_if(history.steps, [&](const Step& step) {
    return std::set{kIgnore, kMatchByHand, kAskForRepair, kRepairPass, kBreakMatch}.contains(step.act) ||
           (step.act == kLiveRows && !with_live_rows);
  });
  // Live rows add calls, so the same crash would strike elsewhere.
  for (Step& step : history.steps) step.crash_at = 0;
  const auto billed = Simulate(history, OpenMemoryDeployment).seen.outcomes;
  for (ReconDate day = kFirstDay; day <= kFirstDay + kDays + 1; ++day) {
    if (!billed.contains(day))
      history.steps.insert(history.steps.end(), {{.act = kStatement, .day = day}, {.act = kSecondLevel, .day = day}});
  }
  const Simulated simulated = Simulate(history, OpenMemoryDeployment);
  EXPECT_EQ(simulated.fault, std::nullopt);
  std::multiset<uint64_t> open;
  for (const Difference& d : simulated.seen.differences) {
    if (IsOpen(d.status)) open.insert(d.finding.fingerprint);
  }
  return open;
}

TEST(Simulation, TheFinalDifferencesAreThoseOfARunWithoutLiveRows) {
  for (uint64_t seed = 1; seed <= 500; ++seed) {
    History history = HistoryWithLiveRows(seed);
    history.most_repairs_a_day = 0;
    ASSERT_EQ(FinalDifferences(history, true), FinalDifferences(history, false)) << Describe(history);
  }
}

TEST(Simulation, ThousandsOfHistoriesKeepEveryPromise) {
  const Counts counts = SimulateSeeds(20'000, RandomHistory);
  // Or the histories would show nothing.
  EXPECT_GT(counts.crashes, 1'000);
  EXPECT_GT(counts.refused_exports, 50);
  EXPECT_GT(counts.differences, 3'000);
  EXPECT_GT(counts.decisions, 200);
  EXPECT_GT(counts.repairs, 500);
  EXPECT_GT(counts.undos, 10'000);
  EXPECT_GT(counts.rebuilds, 5'000);
  EXPECT_GT(counts.void_differences, 1'000);
  EXPECT_GT(counts.version_checks, 30'000);
}

// Each is one history in tens of thousands. A change of the generator needs new seeds for them.
TEST(Simulation, RareHistoriesKeepEveryPromise) {
  const std::map<uint64_t, const char*> rare = {
      {2'285, "a keyless record's host is an unpaid attempt that the first level settled"},
      {60'704, "a keyless record's host is on a day without a statement"},
      {18'771, "a better host comes for a keyless row that has one"},
      {80'388, "a decided keyless record joins a group that had a difference before"},
      {3'037, "a partial file ends on the version that an export has, and the export takes that back"},
      {727'802, "an export has several versions of one record on two days"},
      {47'857, "a repaired row goes, while an equal one lies beyond the lookback"},
      {47'923, "a repair is refused after its row has gone"},
      {126'107, "a repaired group falls apart"},
      {130'371, "a re-issued statement lists fewer kinds, beside a refund near midnight"},
      {139'705, "a paid record is deleted while the channel is asked about its payment"},
      {524'987, "a repaired row comes back on the next day, in another group"},
  };
  ExpectNoFaultIn(rare, HistoryWithoutCorrections);
}

TEST(Simulation, RareUndosAndRebuildsKeepEveryPromise) {
  const std::map<uint64_t, const char*> rare = {
      {3'726, "a record that was once paid moves to a day that has no other"},
      {21'145, "an unfinished event counts only because of a repeated deletion before it"},
      {34'003, "a decided difference is void, and other records differ before its own are back"},
      {45'097, "a rebuild splits a repaired group that has two equal rows"},
      {47'829, "a repaired group last showed another row, which the new key parts from its own"},
      {79'433, "an undo takes the host from a decided keyless row"},
      {125'718, "the group of an undone record has moved to another day"},
      {135'194, "a void half of a match by hand opens again, and is decided otherwise"},
      {311'795, "a repaired row is gone while the key changes, and comes back"},
      {377'389, "a new mapping leaves out the record of a file that is then undone"},
      {489'068, "a repaired row comes back after its group has moved beyond the lookback"},
      {509'142, "the group of an undone record is left with a row, on a day without records"},
  };
  ExpectNoFaultIn(rare, RandomHistory);
}

TEST(Simulation, AFailureIsShrunkToItsCause) {
  // No store takes a file that gives one id two kinds.
  Record payment;
  payment.side = Side::kInternal;
  payment.payment_id = "twice";
  payment.date = kFirstDay;
  Record refund = payment;
  refund.kind = Kind::kRefund;
  History history = HistoryWithoutCorrections(1);
  history.steps.insert(history.steps.begin() + 1,
                       {.act = Act::kPartialFile, .entries = {{payment}, {payment}, {refund}}});
  ASSERT_TRUE(Simulate(history, OpenMemoryDeployment).fault);

  const History shrunken = Shrink(history, OpenMemoryDeployment);
  ASSERT_EQ(shrunken.steps.size(), 1);
  EXPECT_EQ(shrunken.steps[0].entries.size(), 2);
}

}  // namespace
}  // namespace reckon::simulation
