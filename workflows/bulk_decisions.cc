#include "workflows/bulk_decisions.h"

#include "workflows/workflows.h"

namespace reckon::workflows {

Task<messages::Nothing> ApplyBulkDecisions(WorkflowContext& context, messages::ChannelRequest request) {
  const auto options = OnQueue(kMatchQueue);
  for (bool more = true; more || context.HasSignal(kWakeSignal);) {
    if (context.HistoryIsLong()) context.ContinueAsNew(request);
    context.ClearSignals(kWakeSignal);
    more = (co_await context.Activity<messages::StageResult>(kApplyBulkSlices, request, options)).waiting();
  }
  co_return messages::Nothing();
}

}  // namespace reckon::workflows
