#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/journal.h"
#include "engine/repair.h"
#include "operations/approvals.h"
#include "operations/imports.h"
#include "store/undo.h"

// Withdrawing an import. docs/imports.md has the rules.
namespace reckon::operations {

struct UndoOptions {
  std::string reason;
  // Only says what would happen. It needs no reason.
  bool dry_run = false;
  // How many repairs and journals that cannot be taken back the caller accepts.
  int64_t confirmed = 0;
};

struct UndoOutcome {
  // With any but the first, nothing has changed.
  enum class Result : uint8_t { kUndone, kDryRun, kNeedsConfirming, kAwaitsApproval };

  Result result = Result::kDryRun;
  VisibleImport import;
  store::UndoEffects effects;
  // What cannot be taken back: the repairs that lose their evidence, and the published journals that may.
  std::vector<engine::Repair> repairs;
  std::vector<engine::Journal> journals;
  bool takes_two_people = false;
  std::optional<Approval> request;
};
constexpr auto NamesOf(UndoOutcome::Result) {
  return Names("UNDONE", "DRY_RUN", "NEEDS_CONFIRMING", "AWAITS_APPROVAL");
}

// All or nothing, in one transaction. Throws InputRefused if the import cannot be undone, and Unauthenticated if that
// takes two people and the caller is not signed in.
UndoOutcome UndoImport(Resources& resources, const Caller& caller, int64_t id, const UndoOptions& options,
                       const std::function<void()>& keep_going);

extern const ApprovalKind kUndoApproval;

}  // namespace reckon::operations
