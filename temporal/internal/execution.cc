#include "temporal/internal/execution.h"

#include <algorithm>

#include "temporal/internal/convert.h"

namespace reckon::temporal {
namespace {

wire::RetryPolicy PolicyOf(const RetryPolicy& retry) {
  wire::RetryPolicy policy;
  *policy.mutable_initial_interval() = ToWire(retry.initial_interval);
  policy.set_backoff_coefficient(retry.backoff);
  *policy.mutable_maximum_interval() = ToWire(std::max(retry.max_interval, retry.initial_interval));
  policy.set_maximum_attempts(retry.max_attempts);
  return policy;
}

wire::ParentClosePolicy PolicyOf(ParentClose policy) {
  if (policy == ParentClose::kTerminate) return wire::PARENT_CLOSE_POLICY_TERMINATE;
  return policy == ParentClose::kAbandon ? wire::PARENT_CLOSE_POLICY_ABANDON : wire::PARENT_CLOSE_POLICY_REQUEST_CANCEL;
}

}  // namespace

void Execution::RunTask() {
  if (task_ && task_->done()) return;
  if (!task_) {
    task_.emplace(function_(*this, input_));
    task_->await_ready();
  }
  for (Operation& operation : operations_) CancelChildIfDue(operation);

  // What has already happened is taken first, so a workflow with nothing left to wait for finishes despite a cancel.
  while (!task_->done()) {
    if (!until_()) {
      if (!cancel_requested_ || cancel_delivered_ || Shielded()) return;
      CancelEverything();
    }
    Resume();
  }
  Close();
}

void Execution::Resume() {
  until_ = nullptr;
  std::exchange(waiter_, nullptr).resume();
}

void Execution::Suspend(std::coroutine_handle<> waiter, std::function<bool()> until) {
  waiter_ = waiter;
  until_ = std::move(until);
}

void Execution::ThrowIfInterrupted() {
  if (std::exchange(interrupted_, false)) throw Cancelled();
}

// An exception that is not caught here is a bug in the workflow, and fails only the task.
void Execution::Close() {
  const auto close_as_cancelled = [this] {
    Queue(wire::COMMAND_TYPE_CANCEL_WORKFLOW_EXECUTION).mutable_cancel_workflow_execution_command_attributes();
  };
  try {
    const wire::Payloads result = ToPayloads(task_->await_resume());
    wire::Command& command = Queue(wire::COMMAND_TYPE_COMPLETE_WORKFLOW_EXECUTION);
    *command.mutable_complete_workflow_execution_command_attributes()->mutable_result() = result;
  } catch (const Failure& failure) {
    wire::Command& command = Queue(wire::COMMAND_TYPE_FAIL_WORKFLOW_EXECUTION);
    *command.mutable_fail_workflow_execution_command_attributes()->mutable_failure() = ToWire(failure);
  } catch (const Cancelled&) {
    if (!cancel_requested_) throw;
    close_as_cancelled();
  } catch (const ContinueAsNewRequest& next) {
    // The next run would know nothing of the request.
    if (cancel_requested_ && !cancel_delivered_) return close_as_cancelled();
    wire::Command& command = Queue(wire::COMMAND_TYPE_CONTINUE_AS_NEW_WORKFLOW_EXECUTION);
    *command.mutable_continue_as_new_workflow_execution_command_attributes()->mutable_input() = ToPayloads(next.json);
  }
}

bool Execution::Shielded() const {
  return std::ranges::any_of(operations_, [](const Operation& each) { return each.shielded && !each.result->ready; });
}

void Execution::CancelEverything() {
  cancel_delivered_ = true;
  interrupted_ = true;
  for (Operation& operation : operations_) {
    const auto& child = operation.command.start_child_workflow_execution_command_attributes();
    if (child.parent_close_policy() != wire::PARENT_CLOSE_POLICY_ABANDON) Cancel(operation);
  }
}

void Execution::Cancel(Operation& operation) {
  if (operation.result->ready) return;
  const auto cancelled = std::make_exception_ptr(Cancelled());
  Resolve(*operation.result, "", cancelled);

  if (operation.event_id == 0) {
    // Started in this very task: the server need never hear of it.
    commands_.remove_if([&](const QueuedCommand& queued) { return queued.starts == &operation; });
    Resolve(*operation.started, "", cancelled);
  } else if (operation.command.has_schedule_activity_task_command_attributes()) {
    Queue(wire::COMMAND_TYPE_REQUEST_CANCEL_ACTIVITY_TASK)
        .mutable_request_cancel_activity_task_command_attributes()
        ->set_scheduled_event_id(operation.event_id);
  } else if (operation.command.has_start_timer_command_attributes()) {
    Queue(wire::COMMAND_TYPE_CANCEL_TIMER)
        .mutable_cancel_timer_command_attributes()
        ->set_timer_id(operation.command.start_timer_command_attributes().timer_id());
  } else {
    operation.cancel_when_started = true;
    CancelChildIfDue(operation);
  }
}

// A request sent before the child has started would find nothing, and the child would then run on.
void Execution::CancelChildIfDue(Operation& child) {
  if (!child.cancel_when_started || !child.started->ready || child.started->error) return;
  child.cancel_when_started = false;
  auto& cancel = *Queue(wire::COMMAND_TYPE_REQUEST_CANCEL_EXTERNAL_WORKFLOW_EXECUTION)
                      .mutable_request_cancel_external_workflow_execution_command_attributes();
  cancel.set_workflow_id(child.command.start_child_workflow_execution_command_attributes().workflow_id());
  cancel.set_child_workflow_only(true);
}

void Execution::Resolve(Outcome& outcome, std::string json, std::exception_ptr error) {
  if (!outcome.ready) outcome = {true, std::move(json), std::move(error)};
}

wire::Command& Execution::Queue(wire::CommandType type) {
  wire::Command& command = commands_.emplace_back().command;
  command.set_command_type(type);
  return command;
}

Execution::Operation& Execution::Start(wire::CommandType type, wire::Command command) {
  command.set_command_type(type);
  Operation& operation = operations_.emplace_back();
  operation.command = command;
  commands_.push_back({std::move(command), &operation});
  return operation;
}

std::vector<wire::Command> Execution::Commands() const {
  std::vector<wire::Command> commands;
  commands.reserve(commands_.size());
  for (const QueuedCommand& queued : commands_) commands.push_back(queued.command);
  return commands;
}

Execution::SharedOutcome Execution::ScheduleActivity(const std::string& name, const std::string& json,
                                                     const ActivityOptions& options) {
  wire::Command command;
  auto& activity = *command.mutable_schedule_activity_task_command_attributes();
  activity.set_activity_id(options.id.empty() ? NextId() : options.id);
  activity.mutable_activity_type()->set_name(name);
  activity.mutable_task_queue()->set_name(options.task_queue.empty() ? info_.task_queue : options.task_queue);
  *activity.mutable_input() = ToPayloads(json);
  *activity.mutable_schedule_to_close_timeout() = ToWire(options.schedule_to_close);
  *activity.mutable_start_to_close_timeout() = ToWire(options.start_to_close);
  *activity.mutable_heartbeat_timeout() = ToWire(options.heartbeat_timeout);
  *activity.mutable_retry_policy() = PolicyOf(options.retry);
  Operation& operation = Start(wire::COMMAND_TYPE_SCHEDULE_ACTIVITY_TASK, std::move(command));
  operation.shielded = options.shielded;
  return operation.result;
}

std::pair<Execution::SharedOutcome, Execution::SharedOutcome> Execution::ScheduleChild(const std::string& workflow,
                                                                                       const std::string& json,
                                                                                       const ChildOptions& options) {
  wire::Command command;
  auto& child = *command.mutable_start_child_workflow_execution_command_attributes();
  child.set_workflow_id(options.id.empty() ? info_.run_id + "/" + NextId() : options.id);
  child.mutable_workflow_type()->set_name(workflow);
  child.mutable_task_queue()->set_name(options.task_queue.empty() ? info_.task_queue : options.task_queue);
  *child.mutable_input() = ToPayloads(json);
  *child.mutable_workflow_task_timeout() = ToWire(kWorkflowTaskTimeout);
  child.set_parent_close_policy(PolicyOf(options.parent_close));
  const Operation& operation = Start(wire::COMMAND_TYPE_START_CHILD_WORKFLOW_EXECUTION, std::move(command));
  return {operation.started, operation.result};
}

Execution::SharedOutcome Execution::StartTimer(Duration duration) {
  const std::string id = NextId();
  wire::Command command;
  auto& timer = *command.mutable_start_timer_command_attributes();
  timer.set_timer_id(id);
  *timer.mutable_start_to_fire_timeout() = ToWire(std::max(duration, Duration(1)));  // The server refuses less.
  Operation& operation = Start(wire::COMMAND_TYPE_START_TIMER, std::move(command));
  timers_[id] = &operation;
  return operation.result;
}

void Execution::CancelTimer(const SharedOutcome& timer) {
  Cancel(*std::find_if(operations_.rbegin(), operations_.rend(),
                       [&](const Operation& each) { return each.result == timer; }));
}

bool Execution::TakeSignalInto(const std::string& name, Message& signal) {
  while (HasSignal(name)) {
    std::deque<std::string>& queue = signals_[name];
    const std::string json = std::move(queue.front());
    queue.pop_front();
    if (queue.empty()) signals_.erase(name);
    try {
      FromJson(json, signal);
      return true;
    } catch (const ApplicationFailure&) {
      continue;
    }
  }
  return false;
}

// The latest of a name answers. Earlier ones are kept, since the workflow may still refer to them.
void Execution::SetQueryState(const std::string& name, std::shared_ptr<const Message> state) {
  query_states_.emplace(name, std::move(state));
}

std::string Execution::AnswerQuery(const std::string& name) const {
  const auto [first, end] = query_states_.equal_range(name);
  if (first == end) throw std::invalid_argument("the workflow has no query named " + name);
  return ToJson(*std::prev(end)->second);
}

// Markers are looked up, not matched like commands, so a call can be deleted once no run takes its old branch.
bool Execution::Patched(const std::string& id) {
  const std::string marker = kPatchPrefix + id;
  const auto [patch, first_call] = patches_.emplace(id, !replaying_ || markers_of_task_.contains(marker));
  if (first_call && !replaying_) {
    Queue(wire::COMMAND_TYPE_RECORD_MARKER).mutable_record_marker_command_attributes()->set_marker_name(marker);
  }
  return patch->second;
}

}  // namespace reckon::temporal
