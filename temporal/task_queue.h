#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>

#include "temporal/activity.h"
#include "temporal/workflow.h"

namespace reckon::temporal {

using WorkflowFunction = std::function<Task<std::string>(WorkflowContext&, std::string)>;
using ActivityFunction = std::function<std::string(ActivityContext&, const std::string&)>;

// What a worker runs for one task queue. Every worker on a queue must register the same workflows, or none, and the
// same activities, or none.
struct TaskQueue {
  std::string name;
  int max_concurrent_activities = 4;
  std::map<std::string, WorkflowFunction> workflows;
  std::map<std::string, ActivityFunction> activities;

  template <typename Out, typename In>
  void AddWorkflow(const std::string& workflow, Task<Out> (*function)(WorkflowContext&, In)) {
    workflows[workflow] = [function](WorkflowContext& context, std::string json) {
      return RunOnJson(function, context, std::move(json));
    };
  }

  // `function` is called as `Out(ActivityContext&, const In&)`, from several threads at once.
  template <typename In, typename Function>
  void AddActivity(const std::string& activity, Function function) {
    activities[activity] = [function = std::move(function)](ActivityContext& context, const std::string& json) {
      return ToJson(function(context, FromJson<In>(json)));
    };
  }

 private:
  template <typename Out, typename In>
  static Task<std::string> RunOnJson(Task<Out> (*function)(WorkflowContext&, In), WorkflowContext& context,
                                     std::string json) {
    auto input = FromJson<std::remove_cvref_t<In>>(json);
    const Out output = co_await function(context, std::move(input));
    co_return ToJson(output);
  }
};

// Runs the queue's workflow code against a history from Client::History. Throws if the code no longer fits it.
void Replay(const TaskQueue& queue, const std::string& history_json);

}  // namespace reckon::temporal
