#pragma once

#include "operations/approvals.h"
#include "operations/uploaded_file.h"

// An upload's way from its dry run to its import. docs/console.md has the rules.
namespace reckon::operations {

struct UploadPreview {
  // Unset if the file is refused.
  std::optional<UploadEffects> effects;
  // Of the file and the options. Confirming takes it.
  std::string digest;
  std::string refusal;
  // The same file passes with `replace`.
  bool can_replace = false;
};

UploadPreview PreviewUpload(Resources& resources, const Caller& caller, int64_t id, const UploadOptions& options);
// The dry run of one that awaits approval, for whoever is asked.
UploadEffects ReviewUpload(Resources& resources, const Caller& caller, int64_t id);

struct UploadOutcome {
  // With any but the first, nothing has been imported.
  enum class Result : uint8_t { kImported, kNeedsReason, kAwaitsApproval };

  Result result = Result::kImported;
  std::optional<ImportedUpload> imported;
  // False if the judging could not be started, and so waits for the workers.
  bool is_being_judged = false;
  std::optional<Approval> request;
};
constexpr auto NamesOf(UploadOutcome::Result) { return Names("IMPORTED", "NEEDS_REASON", "AWAITS_APPROVAL"); }

// Imports what was previewed, or asks a second person, which takes a reason. A second call only gives the outcome.
UploadOutcome ConfirmUpload(Resources& resources, const Runs& runs, const Caller& caller, int64_t id,
                            const std::string& digest, const std::optional<std::string>& reason);

extern const ApprovalKind kUploadApproval;

}  // namespace reckon::operations
