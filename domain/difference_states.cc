#include "domain/difference_states.h"

#include <array>

namespace reckon {
namespace {

using enum DiffStatus;
using enum DiffEvent;

template <class... Statuses>
constexpr unsigned AnyOf(Statuses... statuses) {
  return ((1U << static_cast<unsigned>(statuses)) | ...);
}

// While a repair is under way its outcome may be unknown, so nobody else may decide.
constexpr unsigned kRepairing = AnyOf(kAutoRepairing, kManualRepairing);
constexpr unsigned kAtRest = AnyOf(kInit, kAutoRepairFailed, kWaitManualReview);
constexpr unsigned kAnyOpen = kRepairing | kAtRest | AnyOf(kAutoRepairSuccess);
constexpr std::optional<DiffStatus> kUnchanged;

struct Transition {
  DiffEvent event;
  unsigned from;
  std::optional<DiffStatus> to;
};

// The first row that applies.
constexpr std::array kTransitions = {
    Transition{kNewEvidence, AnyOf(kAutoRepairSuccess), kWaitManualReview},
    Transition{kNewEvidence, kAnyOpen, kUnchanged},
    Transition{kRecordsAgree, kAnyOpen, kFixed},
    Transition{kReopen, AnyOf(kFixed, kVoid), kInit},
    Transition{kWait, AnyOf(kInit, kAutoRepairing, kAutoRepairFailed), kInit},
    Transition{kReconsider, AnyOf(kWaitManualReview), kInit},
    Transition{kClaim, kRepairing, kUnchanged},
    Transition{kClaim, AnyOf(kInit, kAutoRepairFailed), kAutoRepairing},
    Transition{kStoreIntent, kRepairing, kUnchanged},
    Transition{kRepairApplied, kRepairing, kAutoRepairSuccess},
    Transition{kRepairFailed, AnyOf(kAutoRepairing), kAutoRepairFailed},
    Transition{kSendToPeople, kAnyOpen & ~AnyOf(kWaitManualReview), kWaitManualReview},
    Transition{kRequestRepair, kAtRest, kManualRepairing},
    Transition{kRefundApplied, AnyOf(kManualRepairing), kFixed},
    Transition{kSettleByHand, kAnyOpen & ~kRepairing, kFixed},
    Transition{kTakeBack, AnyOf(kFixed, kIgnored), kWaitManualReview},
    Transition{kIgnore, kAnyOpen & ~kRepairing, kIgnored},
    Transition{kAnnotate, kAnyOpen | AnyOf(kFixed, kIgnored, kVoid), kUnchanged},
    Transition{kMakeVoid, kAnyOpen | AnyOf(kFixed, kIgnored), kVoid},
    // Rejudge then gives it the status that the person had chosen.
    Transition{kRestoreDecision, AnyOf(kVoid), kUnchanged},
};

}  // namespace

std::optional<DiffStatus> NextStatus(DiffStatus status, DiffEvent event) {
  for (const Transition& row : kTransitions) {
    if (row.event == event && (row.from & AnyOf(status)) != 0) return row.to.value_or(status);
  }
  return std::nullopt;
}

}  // namespace reckon
