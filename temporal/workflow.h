#pragma once

#include <coroutine>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "temporal/errors.h"
#include "temporal/options.h"
#include "temporal/payload.h"
#include "temporal/task.h"

// A workflow is `Task<Out> Name(WorkflowContext&, In)`. It is run again from its start for every workflow task, so it
// uses no real clock, I/O, logging, randomness or unordered iteration, and its destructors do not call the context.
//
// g++ 12 miscompiles some co_await expressions without a warning. Inside a statement that holds a co_await, write
//  - no braced aggregate (`ActivityOptions{...}`, `{.id = ...}`) or initialiser list: name it on the line before;
//  - no lambda that captures by value (`[&]` is safe);
//  - no `?:`, `&&`, `||` or comma operator around the co_await, and no second co_await.
// Put a co_await's result in a variable before an `if` or `while` tests it. A lambda is never itself a coroutine.
// C++ allows no co_await in a catch block: keep std::current_exception(), clean up after the block, then rethrow.

namespace reckon::temporal {

class WorkflowContext;

// The state that the futures of one activity, timer or child share with the runtime.
struct Outcome {
  bool ready = false;
  std::string json;
  std::exception_ptr error;
};

// A result to come. co_await gives it, or throws its failure; it may be copied, and awaited more than once.
template <typename T>
class Future {
 public:
  Future(WorkflowContext& context, std::shared_ptr<const Outcome> outcome)
      : context_(&context), outcome_(std::move(outcome)) {}

  // True once co_await would not wait, whether it would return or throw.
  bool ready() const { return outcome_->ready; }

  bool await_ready() const { return ready(); }
  void await_suspend(std::coroutine_handle<> waiter) const;
  T await_resume() const;

 private:
  WorkflowContext* context_;
  std::shared_ptr<const Outcome> outcome_;
};

template <typename Out>
struct Child {
  Future<void> started;  // A parent that abandons its child awaits this before it returns.
  Future<Out> result;    // Both throw ChildFailure, of kAlreadyStartedType if the id is running.
};

struct WorkflowInfo {
  std::string workflow_id;
  std::string run_id;  // Of the run as it was first started: a reset does not change it.
  std::string task_queue;
  // The time that a Schedule meant this run for, also in a catch-up or backfill. Lost by ContinueAsNew.
  std::optional<Time> scheduled_time;
};

// Cancellation arrives once: every pending activity, timer and child is asked to stop, their futures and the current
// wait throw Cancelled, and whatever is started afterwards runs as usual. An escaping Cancelled closes the workflow as
// cancelled.
class WorkflowContext {
 public:
  virtual ~WorkflowContext() = default;

  virtual const WorkflowInfo& info() const = 0;
  virtual Time Now() const = 0;

  // Scheduled at once. The future throws ActivityFailure.
  template <typename Out>
  Future<Out> Activity(const std::string& name, const Message& input, const ActivityOptions& options) {
    return {*this, ScheduleActivity(name, ToJson(input), options)};
  }

  template <typename Out>
  Child<Out> StartChild(const std::string& workflow, const Message& input, const ChildOptions& options) {
    auto [started, result] = ScheduleChild(workflow, ToJson(input), options);
    return {{*this, std::move(started)}, {*this, std::move(result)}};
  }

  Future<void> Sleep(Duration duration) { return {*this, StartTimer(duration)}; }

  // Waits until `condition` holds (true) or `timeout` has passed (false).
  Task<bool> Await(std::function<bool()> condition, std::optional<Duration> timeout = std::nullopt);

  // Signals queue by name until they are taken: `co_await context.Await([&] { return context.HasSignal("wake"); })`.
  virtual bool HasSignal(const std::string& name) const = 0;
  // Drops all that are queued, for signals that only wake the workflow. True if there were any.
  virtual bool ClearSignals(const std::string& name) = 0;
  // The oldest one. A signal that is not a T is dropped, so that a stray one cannot stall the workflow.
  template <typename T>
  std::optional<T> TakeSignal(const std::string& name) {
    T signal;
    if (!TakeSignalInto(name, signal)) return std::nullopt;
    return signal;
  }

  // A message for the workflow to keep up to date; it is the answer to the query `name`. The context owns it, so it
  // still answers after the workflow function has returned.
  template <typename T>
  T& QueryState(const std::string& name) {
    auto state = std::make_shared<T>();
    SetQueryState(name, state);
    return *state;
  }

  // False for a run that passed this point before the call was added to the code; true for all others.
  virtual bool Patched(const std::string& id) = 0;

  // Ends this run and starts the same workflow afresh. Queued signals are not carried over.
  [[noreturn]] void ContinueAsNew(const Message& input);
  // The server's advice to call ContinueAsNew.
  virtual bool HistoryIsLong() const = 0;

 protected:
  using SharedOutcome = std::shared_ptr<const Outcome>;
  struct ContinueAsNewRequest {
    std::string json;
  };

 private:
  template <typename T>
  friend class Future;
  struct Wait;

  virtual SharedOutcome ScheduleActivity(const std::string& name, const std::string& json,
                                         const ActivityOptions& options) = 0;
  virtual std::pair<SharedOutcome, SharedOutcome> ScheduleChild(const std::string& workflow, const std::string& json,
                                                                const ChildOptions& options) = 0;
  virtual SharedOutcome StartTimer(Duration duration) = 0;
  virtual void CancelTimer(const SharedOutcome& timer) = 0;
  virtual bool TakeSignalInto(const std::string& name, Message& signal) = 0;
  virtual void SetQueryState(const std::string& name, std::shared_ptr<const Message> state) = 0;
  virtual void Suspend(std::coroutine_handle<> waiter, std::function<bool()> until) = 0;
  virtual void ThrowIfInterrupted() = 0;
};

template <typename T>
void Future<T>::await_suspend(std::coroutine_handle<> waiter) const {
  context_->Suspend(waiter, [outcome = outcome_] { return outcome->ready; });
}

template <typename T>
T Future<T>::await_resume() const {
  context_->ThrowIfInterrupted();
  if (outcome_->error) std::rethrow_exception(outcome_->error);
  if constexpr (!std::is_void_v<T>) return FromJson<T>(outcome_->json);
}

}  // namespace reckon::temporal
