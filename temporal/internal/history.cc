#include <fmt/core.h>

#include "temporal/internal/convert.h"
#include "temporal/internal/execution.h"

namespace reckon::temporal {
namespace {

// The command that an event records, if it records one.
wire::CommandType CommandBehind(wire::EventType type) {
  switch (type) {
    case wire::EVENT_TYPE_ACTIVITY_TASK_SCHEDULED: return wire::COMMAND_TYPE_SCHEDULE_ACTIVITY_TASK;
    case wire::EVENT_TYPE_ACTIVITY_TASK_CANCEL_REQUESTED: return wire::COMMAND_TYPE_REQUEST_CANCEL_ACTIVITY_TASK;
    case wire::EVENT_TYPE_TIMER_STARTED: return wire::COMMAND_TYPE_START_TIMER;
    case wire::EVENT_TYPE_TIMER_CANCELED: return wire::COMMAND_TYPE_CANCEL_TIMER;
    case wire::EVENT_TYPE_START_CHILD_WORKFLOW_EXECUTION_INITIATED:
      return wire::COMMAND_TYPE_START_CHILD_WORKFLOW_EXECUTION;
    case wire::EVENT_TYPE_REQUEST_CANCEL_EXTERNAL_WORKFLOW_EXECUTION_INITIATED:
      return wire::COMMAND_TYPE_REQUEST_CANCEL_EXTERNAL_WORKFLOW_EXECUTION;
    case wire::EVENT_TYPE_WORKFLOW_EXECUTION_COMPLETED: return wire::COMMAND_TYPE_COMPLETE_WORKFLOW_EXECUTION;
    case wire::EVENT_TYPE_WORKFLOW_EXECUTION_FAILED: return wire::COMMAND_TYPE_FAIL_WORKFLOW_EXECUTION;
    case wire::EVENT_TYPE_WORKFLOW_EXECUTION_CANCELED: return wire::COMMAND_TYPE_CANCEL_WORKFLOW_EXECUTION;
    case wire::EVENT_TYPE_WORKFLOW_EXECUTION_CONTINUED_AS_NEW:
      return wire::COMMAND_TYPE_CONTINUE_AS_NEW_WORKFLOW_EXECUTION;
    default: return wire::COMMAND_TYPE_UNSPECIFIED;
  }
}

// What must agree between a command and its event. Inputs, timeouts and retry policies may change.
template <typename Activity, typename Child>
std::string Signature(wire::CommandType type, const Activity& activity, const std::string& timer_id,
                      const Child& child) {
  const std::string& name = wire::CommandType_Name(type);
  switch (type) {
    case wire::COMMAND_TYPE_SCHEDULE_ACTIVITY_TASK:
      return fmt::format("{} {} (id {})", name, activity.activity_type().name(), activity.activity_id());
    case wire::COMMAND_TYPE_START_TIMER: return fmt::format("{} (id {})", name, timer_id);
    case wire::COMMAND_TYPE_START_CHILD_WORKFLOW_EXECUTION:
      return fmt::format("{} {} (id {})", name, child.workflow_type().name(), child.workflow_id());
    default: return name;
  }
}

std::string Signature(const wire::Command& command) {
  return Signature(command.command_type(), command.schedule_activity_task_command_attributes(),
                   command.start_timer_command_attributes().timer_id(),
                   command.start_child_workflow_execution_command_attributes());
}

std::string Signature(const wire::Event& event) {
  return Signature(CommandBehind(event.event_type()), event.activity_task_scheduled_event_attributes(),
                   event.timer_started_event_attributes().timer_id(),
                   event.start_child_workflow_execution_initiated_event_attributes());
}

bool IsAt(const wire::History& history, int index, wire::EventType type) {
  return index < history.events_size() && history.events(index).event_type() == type;
}

// The markers that were recorded by the workflow task that starts at `index`.
std::set<std::string> MarkersOfTask(const wire::History& history, int index) {
  std::set<std::string> markers;
  for (++index; index < history.events_size(); ++index) {
    if (IsAt(history, index, wire::EVENT_TYPE_WORKFLOW_TASK_STARTED)) break;
    if (IsAt(history, index, wire::EVENT_TYPE_MARKER_RECORDED)) {
      markers.insert(history.events(index).marker_recorded_event_attributes().marker_name());
    }
  }
  return markers;
}

template <typename Error>
std::exception_ptr ErrorFrom(const FailureInfo& cause) {
  return std::make_exception_ptr(Error(cause.type, cause.message));
}

}  // namespace

Execution::Execution(const TaskQueue& queue, const wire::History& history, int64_t live_task) {
  if (!IsAt(history, 0, wire::EVENT_TYPE_WORKFLOW_EXECUTION_STARTED)) {
    throw std::invalid_argument("the history does not begin with the start of a workflow");
  }
  Begin(queue, history.events(0).workflow_execution_started_event_attributes());

  for (int index = 1; index < history.events_size(); ++index) {
    const wire::Event& event = history.events(index);
    if (event.event_type() != wire::EVENT_TYPE_WORKFLOW_TASK_STARTED) {
      Apply(event);
      continue;
    }
    replaying_ = event.event_id() != live_task;
    // A task that failed or timed out left no commands, so no code runs at it.
    if (replaying_ && !IsAt(history, index + 1, wire::EVENT_TYPE_WORKFLOW_TASK_COMPLETED)) continue;
    RequireAllMatched();
    now_ = FromWire(event.event_time());
    history_is_long_ = event.workflow_task_started_event_attributes().suggest_continue_as_new();
    markers_of_task_ = MarkersOfTask(history, index);
    RunTask();
    if (!replaying_) return;
  }
  if (live_task != 0) throw std::runtime_error("the history ends before its workflow task");
  RequireAllMatched();
}

void Execution::Begin(const TaskQueue& queue, const wire::RunStarted& started) {
  const auto function = queue.workflows.find(started.workflow_type().name());
  if (function == queue.workflows.end()) {
    throw std::invalid_argument(
        fmt::format("no workflow {} is registered on task queue {}", started.workflow_type().name(), queue.name));
  }
  function_ = function->second;
  input_ = JsonOf(started.input());
  info_ = {started.workflow_id(), started.original_execution_run_id(), started.task_queue().name()};
  const auto& attributes = started.search_attributes().indexed_fields();
  if (const auto time = attributes.find("TemporalScheduledStartTime"); time != attributes.end()) {
    info_.scheduled_time = FromWire(FromJson<google::protobuf::Timestamp>(time->second.data()));
  }
}

void Execution::Apply(const wire::Event& event) {
  if (CommandBehind(event.event_type()) != wire::COMMAND_TYPE_UNSPECIFIED) return MatchCommand(event);
  const auto fail_activity = [&](const wire::ActivityFailed& failed) {
    Resolve(*Recorded(failed.scheduled_event_id()).result, "", ErrorFrom<ActivityFailure>(RootCause(failed.failure())));
  };
  switch (event.event_type()) {
    case wire::EVENT_TYPE_ACTIVITY_TASK_COMPLETED: {
      const auto& completed = event.activity_task_completed_event_attributes();
      return Resolve(*Recorded(completed.scheduled_event_id()).result, JsonOf(completed.result()));
    }
    case wire::EVENT_TYPE_ACTIVITY_TASK_FAILED: return fail_activity(event.activity_task_failed_event_attributes());
    case wire::EVENT_TYPE_ACTIVITY_TASK_TIMED_OUT:
      return fail_activity(event.activity_task_timed_out_event_attributes());
    case wire::EVENT_TYPE_ACTIVITY_TASK_CANCELED:
      return Resolve(*Recorded(event.activity_task_canceled_event_attributes().scheduled_event_id()).result, "",
                     ErrorFrom<ActivityFailure>({kCancelledType, "the activity was cancelled"}));
    case wire::EVENT_TYPE_TIMER_FIRED:
      return Resolve(*timers_.at(event.timer_fired_event_attributes().timer_id())->result, "");
    case wire::EVENT_TYPE_WORKFLOW_EXECUTION_SIGNALED: {
      const auto& signal = event.workflow_execution_signaled_event_attributes();
      return signals_[signal.signal_name()].push_back(JsonOf(signal.input()));
    }
    case wire::EVENT_TYPE_WORKFLOW_EXECUTION_CANCEL_REQUESTED: cancel_requested_ = true; return;
    default: return ApplyChildEvent(event);
  }
}

void Execution::ApplyChildEvent(const wire::Event& event) {
  const auto end = [&](int64_t initiated, const std::string& json, const std::exception_ptr& error) {
    Operation& child = Recorded(initiated);
    child.cancel_when_started = false;
    Resolve(*child.started, "", error);
    Resolve(*child.result, json, error);
  };
  const auto fail = [&](int64_t initiated, const FailureInfo& cause) {
    end(initiated, "", ErrorFrom<ChildFailure>(cause));
  };
  switch (event.event_type()) {
    case wire::EVENT_TYPE_CHILD_WORKFLOW_EXECUTION_STARTED:
      return Resolve(*Recorded(event.child_workflow_execution_started_event_attributes().initiated_event_id()).started,
                     "");
    case wire::EVENT_TYPE_START_CHILD_WORKFLOW_EXECUTION_FAILED: {
      const auto& failed = event.start_child_workflow_execution_failed_event_attributes();
      const bool running = failed.cause() == wire::START_CHILD_WORKFLOW_EXECUTION_FAILED_CAUSE_WORKFLOW_ALREADY_EXISTS;
      return fail(failed.initiated_event_id(), {running ? kAlreadyStartedType : kErrorType,
                                                fmt::format("workflow {} {}", failed.workflow_id(),
                                                            running ? "is running already" : "did not start")});
    }
    case wire::EVENT_TYPE_CHILD_WORKFLOW_EXECUTION_COMPLETED: {
      const auto& completed = event.child_workflow_execution_completed_event_attributes();
      return end(completed.initiated_event_id(), JsonOf(completed.result()), nullptr);
    }
    case wire::EVENT_TYPE_CHILD_WORKFLOW_EXECUTION_FAILED: {
      const auto& failed = event.child_workflow_execution_failed_event_attributes();
      return fail(failed.initiated_event_id(), RootCause(failed.failure()));
    }
    case wire::EVENT_TYPE_CHILD_WORKFLOW_EXECUTION_CANCELED:
      return fail(event.child_workflow_execution_canceled_event_attributes().initiated_event_id(),
                  {kCancelledType, "the child workflow was cancelled"});
    case wire::EVENT_TYPE_CHILD_WORKFLOW_EXECUTION_TIMED_OUT:
      return fail(event.child_workflow_execution_timed_out_event_attributes().initiated_event_id(),
                  {kTimedOutType, "the child workflow timed out"});
    case wire::EVENT_TYPE_CHILD_WORKFLOW_EXECUTION_TERMINATED:
      return fail(event.child_workflow_execution_terminated_event_attributes().initiated_event_id(),
                  {kTerminatedType, "the child workflow was terminated"});
    default: return;
  }
}

void Execution::MatchCommand(const wire::Event& event) {
  const std::string recorded = Signature(event);
  const std::string asked = commands_.empty() ? "nothing" : Signature(commands_.front().command);
  if (asked != recorded) {
    throw ReplayMismatch(
        fmt::format("event {} records {}, but the workflow code asks for {}", event.event_id(), recorded, asked));
  }
  if (Operation* operation = commands_.front().starts) {
    operation->event_id = event.event_id();
    by_event_[event.event_id()] = operation;
  }
  commands_.pop_front();
}

void Execution::RequireAllMatched() const {
  if (commands_.empty()) return;
  throw ReplayMismatch(fmt::format("the workflow code asks for {}, which the history does not record",
                                   Signature(commands_.front().command)));
}

Execution::Operation& Execution::Recorded(int64_t event_id) {
  const auto found = by_event_.find(event_id);
  if (found == by_event_.end()) throw ReplayMismatch(fmt::format("event {} started nothing", event_id));
  return *found->second;
}

void Replay(const TaskQueue& queue, const std::string& history_json) {
  const Execution replayed(queue, FromJson<wire::History>(history_json), 0);
}

}  // namespace reckon::temporal
