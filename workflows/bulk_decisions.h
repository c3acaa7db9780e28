#pragma once

#include <string>

#include "workflows/catalog.h"

// The names of the workflow that applies a channel's bulk decisions, and of its activity. Both take a ChannelRequest.
namespace reckon::workflows {

inline constexpr const char* kApplyBulkDecisions = "ApplyBulkDecisions";
inline constexpr const char* kApplyBulkSlices = "apply_bulk_slices";

inline temporal::StartOptions BulkWorkflow(const std::string& channel) {
  return {kApplyBulkDecisions, "decide/" + channel, kWorkflowQueue};
}

}  // namespace reckon::workflows
