#pragma once

#include <cstdint>
#include <optional>

#include "domain/names.h"

namespace reckon {

enum class BatchState : uint8_t {
  kInit,
  kBillDownloading,
  kReconciling,
  kAutoRepairing,
  kWaitManualReview,
  kFinished,
  kFailed,
  // These two are no part of their day: one whose import was undone, and the draft of a rebuild.
  kWithdrawn,
  kRebuilding,
};
constexpr auto NamesOf(BatchState) {
  return Names("INIT", "BILL_DOWNLOADING", "RECONCILING", "AUTO_REPAIRING", "WAIT_MANUAL_REVIEW", "FINISHED", "FAILED",
               "WITHDRAWN", "REBUILDING");
}

// The names are those of their rows in the audit log.
enum class BatchEvent : uint8_t {
  kFetch,
  kReconcile,
  kJudge,
  kFinish,
  kAwaitReview,
  kFail,
  kDifferencesOpen,
  kDifferencesClose,
  kReplace,
  kWithdraw,
  kRebuild,
};
constexpr auto NamesOf(BatchEvent) {
  return Names("batch_fetch", "batch_reconcile", "batch_judge", "batch_finish", "batch_await_review", "batch_fail",
               "batch_differences_open", "batch_differences_close", "batch_replace", "batch_withdraw", "batch_rebuild");
}

// Empty if the event is not possible in this state.
std::optional<BatchState> NextState(BatchState state, BatchEvent event);

// No result depends on a draft. It becomes its day's current revision when its second level commits.
enum class RevisionState : uint8_t { kDraft, kCurrent, kReplaced };

}  // namespace reckon
