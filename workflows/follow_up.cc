#include <algorithm>

#include "workflows/workflows.h"

namespace reckon::workflows {
namespace {

using messages::StageResult;
using temporal::Duration;

Task<StageResult> RejudgeAndRepair(WorkflowContext& context, std::string channel) {
  messages::StageRequest request;
  request.set_channel(std::move(channel));
  // Nobody watches these workflows, so they never give up on a passing fault.
  auto options = OnQueue(kMatchQueue);
  options.retry.max_attempts = 0;
  co_await context.Activity<StageResult>(kRejudgeChannel, request, options);
  options.task_queue = kRepairQueue;
  co_return co_await context.Activity<StageResult>(kRepairChannel, request, options);
}

}  // namespace

Task<messages::Nothing> RefreshChannel(WorkflowContext& context, messages::ChannelRequest request) {
  do {
    if (context.HistoryIsLong()) context.ContinueAsNew(request);
    context.ClearSignals(kWakeSignal);
    co_await RejudgeAndRepair(context, request.channel());
  } while (context.HasSignal(kWakeSignal));
  co_return messages::Nothing();
}

Task<messages::Nothing> PursueRepairs(WorkflowContext& context, messages::ChannelRequest request) {
  // It is woken before an intent is stored, so its first look must come a while later.
  constexpr Duration kFirstPause = std::chrono::seconds(5);
  constexpr Duration kLongestBackOff = std::chrono::minutes(10);
  Duration back_off = kFirstPause;
  for (;;) {
    if (context.HistoryIsLong()) context.ContinueAsNew(request);
    context.ClearSignals(kWakeSignal);
    co_await context.Sleep(kFirstPause);
    const StageResult result = co_await RejudgeAndRepair(context, request.channel());
    if (!result.has_follow_up_ms() && !context.HasSignal(kWakeSignal)) co_return messages::Nothing();

    const Duration pause = std::max(Duration(result.follow_up_ms()), back_off);
    const bool woken = co_await context.Await([&] { return context.HasSignal(kWakeSignal); }, pause);
    back_off = woken ? kFirstPause : std::min(back_off * 2, kLongestBackOff);
  }
}

}  // namespace reckon::workflows
