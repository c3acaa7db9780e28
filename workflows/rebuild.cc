#include "workflows/workflows.h"

namespace reckon::workflows {

Task<messages::Nothing> RebuildChannel(WorkflowContext& context, messages::ChannelRequest request) {
  // A worker that has other settings hands each step back, so the next try comes soon and there is no last one.
  auto options = OnQueue(kIngestQueue);
  options.retry = {.initial_interval = std::chrono::milliseconds(200), .max_interval = std::chrono::seconds(5)};
  for (bool more = true; more || context.HasSignal(kWakeSignal);) {
    if (context.HistoryIsLong()) context.ContinueAsNew(request);
    context.ClearSignals(kWakeSignal);
    more = (co_await context.Activity<messages::StageResult>(kRebuildStep, request, options)).waiting();
  }
  co_return messages::Nothing();
}

}  // namespace reckon::workflows
