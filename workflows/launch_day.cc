#include "workflows/workflows.h"

namespace reckon::workflows {

Task<messages::Nothing> LaunchDay(WorkflowContext& context, messages::ChannelRequest request) {
  // The time that the run was meant for, so that each day missed in an outage gets its own date.
  const temporal::Time meant_for = context.info().scheduled_time.value_or(context.Now());
  messages::DateRequest when;
  when.set_channel(request.channel());
  when.set_at_unix_ms(std::chrono::duration_cast<temporal::Duration>(meant_for.time_since_epoch()).count());
  auto options = OnQueue(kWorkflowQueue);
  options.retry.max_attempts = 0;
  const auto day = co_await context.Activity<messages::DayRequest>(kDayBefore, when, options);
  if (day.date().empty()) co_return messages::Nothing();

  // Not awaited to its end: a late statement must not hold up the next day's launch.
  const temporal::ChildOptions child{.id = DayWorkflow(day.channel(), day.date()).id,
                                     .parent_close = temporal::ParentClose::kAbandon};
  const auto run = context.StartChild<messages::DayResult>(kReconcileDay, day, child);
  try {
    co_await run.started;
  } catch (const temporal::ChildFailure& failure) {
    if (failure.type() != temporal::kAlreadyStartedType) throw;
  }
  co_return messages::Nothing();
}

}  // namespace reckon::workflows
