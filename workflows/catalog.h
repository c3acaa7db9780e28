#pragma once

#include <string>
#include <string_view>

#include "temporal/options.h"

// The names that clients, workflows and workers share. Stored histories hold them, so they never change.
namespace reckon::workflows {

inline constexpr const char* kWorkflowQueue = "reckon-workflows";
inline constexpr const char* kIngestQueue = "reckon-ingest";
inline constexpr const char* kMatchQueue = "reckon-match";
inline constexpr const char* kRepairQueue = "reckon-repair";

inline constexpr const char* kReconcileDay = "ReconcileDay";
inline constexpr const char* kRefreshChannel = "RefreshChannel";
inline constexpr const char* kPursueRepairs = "PursueRepairs";
inline constexpr const char* kLaunchDay = "LaunchDay";
inline constexpr const char* kBackfill = "Backfill";
inline constexpr const char* kRebuildChannel = "RebuildChannel";

// The stages' activities are named as in recon_task. These are the others.
inline constexpr const char* kOpenDay = "open_day";
inline constexpr const char* kPlanDay = "plan_day";
inline constexpr const char* kFailDay = "fail_day";
inline constexpr const char* kRejudgeChannel = "rejudge_channel";
inline constexpr const char* kRepairChannel = "repair_channel";
inline constexpr const char* kDayBefore = "day_before";
inline constexpr const char* kRebuildStep = "rebuild_step";

// It carries nothing: what has changed is read from MySQL.
inline constexpr const char* kWakeSignal = "wake";
inline constexpr const char* kProgressQuery = "progress";

// The types of failures that are never retried.
inline constexpr const char* kInputRefusedType = "InputRefused";
inline constexpr const char* kUsageErrorType = "UsageError";
inline constexpr const char* kPermanentType = "PermanentFailure";
inline constexpr const char* kStatementMissingType = "StatementMissing";

inline temporal::StartOptions DayWorkflow(const std::string& channel, const std::string& date) {
  return {kReconcileDay, "recon/" + channel + "/" + date, kWorkflowQueue};
}
inline temporal::StartOptions RefreshWorkflow(const std::string& channel) {
  return {kRefreshChannel, "refresh/" + channel, kWorkflowQueue};
}
inline temporal::StartOptions RebuildWorkflow(const std::string& channel) {
  return {kRebuildChannel, "rebuild/" + channel, kWorkflowQueue};
}

inline temporal::StartOptions PursuitWorkflow(const std::string& channel) {
  return {kPursueRepairs, "pursue/" + channel, kWorkflowQueue};
}

}  // namespace reckon::workflows
