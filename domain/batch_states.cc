#include "domain/batch_states.h"

#include <array>

namespace reckon {
namespace {

using enum BatchState;
using enum BatchEvent;

template <class... States>
constexpr unsigned AnyOf(States... states) {
  return ((1U << static_cast<unsigned>(states)) | ...);
}

constexpr unsigned kUnderWay = AnyOf(kBillDownloading, kReconciling, kAutoRepairing);
constexpr unsigned kSummedUp = AnyOf(kWaitManualReview, kFinished);
// A run goes on from the stage that was retried, which may be its last.
constexpr unsigned kBeforeSummary = AnyOf(kReconciling, kAutoRepairing, kFailed);

struct Transition {
  BatchEvent event;
  unsigned from;
  BatchState to;
};

constexpr std::array kTransitions = {
    Transition{kFetch, AnyOf(kInit, kBillDownloading, kReconciling, kFailed), kBillDownloading},
    Transition{kReconcile, kUnderWay | kSummedUp | AnyOf(kFailed), kReconciling},
    Transition{kJudge, kBeforeSummary, kAutoRepairing},
    Transition{kFinish, kBeforeSummary, kFinished},
    Transition{kAwaitReview, kBeforeSummary, kWaitManualReview},
    Transition{kFail, kUnderWay | AnyOf(kInit, kFailed), kFailed},
    Transition{kDifferencesOpen, AnyOf(kFinished), kWaitManualReview},
    Transition{kDifferencesClose, AnyOf(kWaitManualReview), kFinished},
    // Its open differences are now the later revision's.
    Transition{kReplace, AnyOf(kWaitManualReview), kFinished},
    // A revision may have been replaced before its run had ended.
    Transition{kWithdraw, kUnderWay | kSummedUp | AnyOf(kFailed), kWithdrawn},
    Transition{kRebuild, AnyOf(kRebuilding), kFinished},
};

}  // namespace

std::optional<BatchState> NextState(BatchState state, BatchEvent event) {
  for (const Transition& row : kTransitions) {
    if (row.event == event && (row.from & AnyOf(state)) != 0) return row.to;
  }
  return std::nullopt;
}

}  // namespace reckon
