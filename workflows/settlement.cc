#include "workflows/settlement.h"

#include "workflows/workflows.h"

namespace reckon::workflows {

using messages::StageResult;

Task<StageResult> SettleChannel(WorkflowContext& context, messages::ChannelRequest request) {
  const auto options = OnQueue(kMatchQueue);
  StageResult result;
  do {
    if (context.HistoryIsLong()) context.ContinueAsNew(request);
    context.ClearSignals(kWakeSignal);
    result = co_await context.Activity<StageResult>(kSettlePayouts, request, options);
  } while (context.HasSignal(kWakeSignal));
  co_return result;
}

Task<StageResult> FetchBank(WorkflowContext& context, messages::ChannelRequest request) {
  // The schedule comes again soon, so a source that is down is not waited for.
  auto options = OnQueue(kIngestQueue);
  options.retry.max_attempts = 3;
  std::exception_ptr failure;
  try {
    co_await context.Activity<StageResult>(kFetchBankStatements, request, options);
  } catch (const temporal::Failure&) {
    failure = std::current_exception();
  }
  // What did arrive counts all the same.
  StageResult result = co_await SettleChannel(context, request);
  if (failure) std::rethrow_exception(failure);
  co_return result;
}

}  // namespace reckon::workflows
