#pragma once

#include <cstdint>
#include <optional>

#include "domain/errors.h"
#include "domain/names.h"

namespace reckon {

enum class DiffStatus : uint8_t {
  kInit,
  kAutoRepairing,
  kAutoRepairSuccess,
  kAutoRepairFailed,
  kWaitManualReview,
  kManualRepairing,
  kFixed,
  kIgnored,
  // Only an input that was undone, or a setting that was corrected, caused it.
  kVoid,
};
constexpr auto NamesOf(DiffStatus) {
  return Names("INIT", "AUTO_REPAIRING", "AUTO_REPAIR_SUCCESS", "AUTO_REPAIR_FAILED", "WAIT_MANUAL_REVIEW",
               "MANUAL_REPAIRING", "FIXED", "IGNORED", "VOID");
}
constexpr bool IsOpen(DiffStatus status) {
  return status != DiffStatus::kFixed && status != DiffStatus::kIgnored && status != DiffStatus::kVoid;
}

enum class DiffEvent : uint8_t {
  kOpen,
  kNewEvidence,
  kRecordsAgree,
  kReopen,
  kWait,
  kReconsider,
  kClaim,
  kStoreIntent,
  kRepairApplied,
  kRepairFailed,
  kSendToPeople,
  kRequestRepair,
  kRefundApplied,
  kSettleByHand,
  kIgnore,
  kAnnotate,
  kMakeVoid,
  kRestoreDecision,
  kTakeBack,
};
constexpr auto NamesOf(DiffEvent) {
  return Names("open", "new_evidence", "records_agree", "reopen", "wait", "reconsider", "claim", "store_intent",
               "repair_applied", "repair_failed", "send_to_people", "request_repair", "refund_applied",
               "settle_by_hand", "ignore", "annotate", "void", "restore_decision", "take_back");
}

std::optional<DiffStatus> NextStatus(DiffStatus status, DiffEvent event);

// Someone else changed the difference first, or its status does not allow the step.
class DiffConflict : public InputRefused {
 public:
  using InputRefused::InputRefused;
};

}  // namespace reckon
