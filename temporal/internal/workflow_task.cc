#include "temporal/internal/workflow_task.h"

#include <spdlog/spdlog.h>

#include "temporal/internal/convert.h"
#include "temporal/internal/execution.h"

namespace reckon::temporal {
namespace {

// The server's transport refuses 4 MiB, which would leave no trace in the history.
constexpr size_t kMaxCompletionBytes = 4'000'000;

wire::QueryResult FailedQuery(const std::exception& error) {
  wire::QueryResult result;
  result.set_result_type(wire::QUERY_RESULT_TYPE_FAILED);
  result.set_error_message(ToWire(error).message());
  return result;
}

wire::QueryResult Answer(const Execution& execution, const wire::Query& query) {
  try {
    wire::QueryResult result;
    result.set_result_type(wire::QUERY_RESULT_TYPE_ANSWERED);
    *result.mutable_answer() = ToPayloads(execution.AnswerQuery(query.query_type()));
    return result;
  } catch (const std::exception& error) {
    return FailedQuery(error);
  }
}

// A query on an idle or closed workflow comes as a task of its own.
wire::RespondQueryTaskCompletedRequest RunQuery(const Connection& connection, const TaskQueue& queue,
                                                const wire::WorkflowTask& task) {
  wire::QueryResult result;
  try {
    result = Answer(Execution(queue, task.history(), 0), task.query());
  } catch (const std::exception& error) {
    result = FailedQuery(error);
  }
  auto reply = connection.New<wire::RespondQueryTaskCompletedRequest>();
  reply.set_task_token(task.task_token());
  reply.set_completed_type(result.result_type());
  *reply.mutable_query_result() = result.answer();
  reply.set_error_message(result.error_message());
  return reply;
}

wire::RespondWorkflowTaskCompletedRequest RunTask(const Connection& connection, const TaskQueue& queue,
                                                  const wire::WorkflowTask& task) {
  const Execution execution(queue, task.history(), task.started_event_id());
  auto reply = connection.New<wire::RespondWorkflowTaskCompletedRequest>();
  reply.set_task_token(task.task_token());
  for (wire::Command& command : execution.Commands()) *reply.add_commands() = std::move(command);
  for (const auto& [id, query] : task.queries()) (*reply.mutable_query_results())[id] = Answer(execution, query);
  if (reply.ByteSizeLong() > kMaxCompletionBytes) {
    throw std::length_error(fmt::format("the commands of one workflow task take {} bytes, over the limit of {}",
                                        reply.ByteSizeLong(), kMaxCompletionBytes));
  }
  return reply;
}

wire::RespondWorkflowTaskFailedRequest FailedTask(const Connection& connection, const wire::WorkflowTask& task,
                                                  const std::exception& error) {
  auto reply = connection.New<wire::RespondWorkflowTaskFailedRequest>();
  reply.set_task_token(task.task_token());
  reply.set_cause(dynamic_cast<const ReplayMismatch*>(&error)
                      ? wire::WORKFLOW_TASK_FAILED_CAUSE_NON_DETERMINISTIC_ERROR
                      : wire::WORKFLOW_TASK_FAILED_CAUSE_WORKFLOW_WORKER_UNHANDLED_FAILURE);
  *reply.mutable_failure() = ToWire(error);
  return reply;
}

}  // namespace

void HandleWorkflowTask(const Connection& connection, const TaskQueue& queue, wire::WorkflowTask task,
                        const std::stop_token& give_up) {
  const std::string id = task.workflow_execution().workflow_id();
  const auto send = [&](const Message& reply) {
    wire::Ignored response;
    const grpc::Status status = connection.TryCall(reply, response, give_up);
    if (status.ok()) return;
    // UnhandledCommand: an event came while the workflow was closing, and the server hands out the task again with it.
    const bool routine = status.error_message() == "UnhandledCommand";
    spdlog::log(routine ? spdlog::level::debug : spdlog::level::warn, "workflow {}: Temporal did not take its task: {}",
                id, status.error_message());
  };

  if (!task.next_page_token().empty()) {
    connection.ReadHistory(task.workflow_execution(), task.next_page_token(), *task.mutable_history(), give_up);
  }
  if (task.has_query()) return send(RunQuery(connection, queue, task));
  try {
    send(RunTask(connection, queue, task));
  } catch (const std::exception& error) {
    spdlog::error("workflow {} cannot go on until its code is corrected: {}", id, error.what());
    // The server retries a reported failure at once. Later attempts are left to time out, which paces them.
    if (task.attempt() == 1) send(FailedTask(connection, task, error));
  }
}

}  // namespace reckon::temporal
