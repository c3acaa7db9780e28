#include "temporal/workflow.h"

namespace reckon::temporal {

struct WorkflowContext::Wait {
  WorkflowContext& context;
  const std::function<bool()>& until;

  bool await_ready() const { return until(); }
  void await_suspend(std::coroutine_handle<> waiter) const { context.Suspend(waiter, until); }
  void await_resume() const { context.ThrowIfInterrupted(); }
};

Task<bool> WorkflowContext::Await(std::function<bool()> condition, std::optional<Duration> timeout) {
  if (condition()) co_return true;
  const SharedOutcome timer = timeout ? StartTimer(*timeout) : nullptr;
  bool holds = false;  // Remembered, so that a condition that takes what it waits for is not asked again.
  const std::function<bool()> until = [&] {
    holds = condition();
    return holds || (timer && timer->ready);
  };
  const Wait wait{*this, until};
  co_await wait;
  if (timer) CancelTimer(timer);
  co_return holds;
}

void WorkflowContext::ContinueAsNew(const Message& input) { throw ContinueAsNewRequest{ToJson(input)}; }

}  // namespace reckon::temporal
