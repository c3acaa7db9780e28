#pragma once

#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <set>
#include <stdexcept>
#include <vector>

#include "proto/temporal.pb.h"
#include "temporal/task_queue.h"

namespace reckon::temporal {

// The workflow code does something other than what its history records.
class ReplayMismatch : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// One run of a workflow, rebuilt from its history. history.cc feeds it events; execution.cc is the side that the
// workflow code sees.
class Execution final : public WorkflowContext {
 public:
  // Replays every completed workflow task, then runs the one that event `live_task` started (none if 0).
  Execution(const TaskQueue& queue, const wire::History& history, int64_t live_task);

  // What the live task asks for.
  std::vector<wire::Command> Commands() const;
  std::string AnswerQuery(const std::string& name) const;

  const WorkflowInfo& info() const override { return info_; }
  Time Now() const override { return now_; }
  bool HasSignal(const std::string& name) const override { return signals_.contains(name); }
  bool ClearSignals(const std::string& name) override { return signals_.erase(name) > 0; }
  bool Patched(const std::string& id) override;
  bool HistoryIsLong() const override { return history_is_long_; }

 private:
  static constexpr const char* kPatchPrefix = "patch:";

  // An activity, timer or child.
  struct Operation {
    wire::Command command;  // The one that starts it.
    bool shielded = false;
    int64_t event_id = 0;  // Of the event that records the command; 0 until then.
    bool cancel_when_started = false;
    std::shared_ptr<Outcome> started = std::make_shared<Outcome>();  // For a child.
    std::shared_ptr<Outcome> result = std::make_shared<Outcome>();
  };
  struct QueuedCommand {
    wire::Command command;
    Operation* starts = nullptr;
  };

  // history.cc
  void Begin(const TaskQueue& queue, const wire::RunStarted& started);
  void Apply(const wire::Event& event);
  void ApplyChildEvent(const wire::Event& event);
  void MatchCommand(const wire::Event& event);
  void RequireAllMatched() const;
  Operation& Recorded(int64_t event_id);

  // execution.cc
  void RunTask();
  void Resume();
  void Close();
  bool Shielded() const;
  void CancelEverything();
  void Cancel(Operation& operation);
  void CancelChildIfDue(Operation& child);
  wire::Command& Queue(wire::CommandType type);
  Operation& Start(wire::CommandType type, wire::Command command);
  std::string NextId() const { return std::to_string(operations_.size() + 1); }
  // The first outcome stands: a result that comes after a cancellation is dropped.
  static void Resolve(Outcome& outcome, std::string json, std::exception_ptr error = nullptr);

  SharedOutcome ScheduleActivity(const std::string& name, const std::string& json,
                                 const ActivityOptions& options) override;
  std::pair<SharedOutcome, SharedOutcome> ScheduleChild(const std::string& workflow, const std::string& json,
                                                        const ChildOptions& options) override;
  SharedOutcome StartTimer(Duration duration) override;
  void CancelTimer(const SharedOutcome& timer) override;
  bool TakeSignalInto(const std::string& name, Message& signal) override;
  void SetQueryState(const std::string& name, std::shared_ptr<const Message> state) override;
  void Suspend(std::coroutine_handle<> waiter, std::function<bool()> until) override;
  void ThrowIfInterrupted() override;

  WorkflowFunction function_;
  std::string input_;
  WorkflowInfo info_;
  Time now_;
  bool history_is_long_ = false;
  bool replaying_ = true;

  std::deque<Operation> operations_;  // In the order started. A deque, so that pointers to them stay valid.
  std::map<int64_t, Operation*> by_event_;
  std::map<std::string, Operation*> timers_;
  std::list<QueuedCommand> commands_;  // Not yet in the history.

  std::map<std::string, std::deque<std::string>> signals_;  // Holds no empty queue.
  std::multimap<std::string, std::shared_ptr<const Message>> query_states_;
  std::set<std::string> markers_of_task_;
  std::map<std::string, bool> patches_;

  bool cancel_requested_ = false;
  bool cancel_delivered_ = false;
  bool interrupted_ = false;
  std::coroutine_handle<> waiter_;
  std::function<bool()> until_;
  std::optional<Task<std::string>> task_;  // Last, so that the workflow's locals go before what they refer to.
};

}  // namespace reckon::temporal
