#include <gtest/gtest.h>

#include <tuple>
#include <vector>

#include "domain/batch_states.h"
#include "domain/difference_states.h"
#include "domain/difference_types.h"

namespace reckon {
namespace {

std::optional<BatchState> After(std::initializer_list<BatchEvent> events) {
  std::optional state = BatchState::kInit;
  for (const BatchEvent event : events) state = state ? NextState(*state, event) : std::nullopt;
  return state;
}

TEST(BatchStates, ARunGoesThroughItsStagesAndMayBeRetried) {
  using enum BatchEvent;
  EXPECT_EQ(After({kFetch, kReconcile, kJudge, kFinish}), BatchState::kFinished);
  EXPECT_EQ(After({kFetch, kReconcile, kJudge, kAwaitReview, kDifferencesClose}), BatchState::kFinished);
  EXPECT_EQ(After({kFetch, kReconcile, kJudge, kFinish, kDifferencesOpen}), BatchState::kWaitManualReview);
  EXPECT_EQ(After({kFetch, kReconcile, kJudge, kAwaitReview, kReplace}), BatchState::kFinished);
  EXPECT_EQ(After({kFetch, kFail, kFetch, kReconcile, kFail, kReconcile, kJudge}), BatchState::kAutoRepairing);
}

TEST(BatchStates, NothingIsFinishedUnreconciledOrFailsAfterItsSummary) {
  using enum BatchEvent;
  EXPECT_EQ(After({kFetch, kFinish}), std::nullopt);
  EXPECT_EQ(After({kFetch, kJudge}), std::nullopt);
  EXPECT_EQ(After({kFetch, kReconcile, kDifferencesClose}), std::nullopt);
  EXPECT_EQ(After({kFetch, kReconcile, kJudge, kFinish, kFail}), std::nullopt);
  EXPECT_EQ(After({kFetch, kReconcile, kJudge, kFinish, kFetch}), std::nullopt);
}

TEST(BatchStates, OnlyARevisionThatRanIsWithdrawnAndNothingFollows) {
  using enum BatchEvent;
  EXPECT_EQ(After({kFetch, kReconcile, kJudge, kFinish, kWithdraw}), BatchState::kWithdrawn);
  EXPECT_EQ(After({kFetch, kReconcile, kJudge, kFail, kWithdraw}), BatchState::kWithdrawn);
  EXPECT_EQ(After({kWithdraw}), std::nullopt);
  for (size_t event = 0; event < NamesOf(BatchEvent{}).size(); ++event) {
    const auto e = static_cast<BatchEvent>(event);
    EXPECT_EQ(NextState(BatchState::kWithdrawn, e), std::nullopt) << Name(e);
    EXPECT_EQ(NextState(BatchState::kRebuilding, e),
              e == kRebuild ? std::optional(BatchState::kFinished) : std::nullopt)
        << Name(e);
  }
}

TEST(DifferenceStates, AVoidOneIsClosedUntilItsRecordsDifferAgain) {
  using enum DiffStatus;
  using enum DiffEvent;
  const std::vector<std::tuple<DiffStatus, DiffEvent, std::optional<DiffStatus>>> cases = {
      {kInit, kMakeVoid, kVoid},
      {kWaitManualReview, kMakeVoid, kVoid},
      {kFixed, kMakeVoid, kVoid},
      {kIgnored, kMakeVoid, kVoid},
      {kVoid, kMakeVoid, std::nullopt},
      {kVoid, kReopen, kInit},
      {kVoid, kAnnotate, kVoid},
      {kVoid, kClaim, std::nullopt},
      {kVoid, kRequestRepair, std::nullopt},
      {kVoid, kIgnore, std::nullopt},
      {kFixed, kRestoreDecision, std::nullopt},
      {kIgnored, kTakeBack, kWaitManualReview},
      {kVoid, kTakeBack, std::nullopt}};
  for (const auto& [from, event, to] : cases)
    EXPECT_EQ(NextStatus(from, event), to) << Name(from) << " " << Name(event);
  EXPECT_FALSE(IsOpen(kVoid));
}

// Stored fingerprints and bundles rest on these.
TEST(DifferenceTypes, ReleasedTypesKeepTheirNumbers) {
  constexpr auto kReleased = Names(
      "DUPLICATE_RECORD", "CHANNEL_ONLY", "INTERNAL_ONLY", "AMBIGUOUS_MATCH", "CURRENCY_MISMATCH", "AMOUNT_MISMATCH",
      "STATUS_MISMATCH", "FEE_MISMATCH", "REPAIR_EVIDENCE_GONE", "NET_MISMATCH", "MERCHANT_MISMATCH",
      "UNEXPECTED_REFUND", "UNEXPECTED_CHARGEBACK", "BATCH_MISMATCH", "SETTLEMENT_DATE_MISMATCH", "PAYOUT_NOT_RECEIVED",
      "BANK_AMOUNT_MISMATCH", "PAYOUT_RETURNED", "DUPLICATE_PAYOUT", "BANK_BALANCE_GAP", "ACCOUNT_NOT_BALANCED",
      "PARTS_NOT_SUMMING", "OPENING_MISMATCH", "DUPLICATE_ENTRY", "ENTRY_WITHOUT_ACCOUNT");
  for (size_t number = 0; number < kReleased.size(); ++number) {
    EXPECT_EQ(StableNumberOf(FromName<DiffType>(kReleased[number])), number) << kReleased[number];
  }
}

}  // namespace
}  // namespace reckon
