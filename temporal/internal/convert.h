#pragma once

#include <string>

#include "proto/temporal.pb.h"
#include "temporal/client.h"

// Between our types and the wire's.

namespace reckon::temporal {

// How long a workflow task lost with its worker goes unnoticed.
inline constexpr Duration kWorkflowTaskTimeout = std::chrono::seconds(8);

google::protobuf::Duration ToWire(Duration duration);
google::protobuf::Timestamp ToWire(Time time);
wire::Run ToWire(const WorkflowRef& workflow);
// An ApplicationFailure keeps its retry advice; an exception that is no Failure has kErrorType.
wire::Failure ToWire(const std::exception& error);
Duration FromWire(const google::protobuf::Duration& duration);
Time FromWire(const google::protobuf::Timestamp& time);

wire::Payloads ToPayloads(const std::string& json);
// Empty if there is no payload.
std::string JsonOf(const wire::Payloads& payloads);

FailureInfo RootCause(const wire::Failure& failure);

// The fields that all the ways to start a workflow have in common.
template <typename Request>
void SetStartFields(const StartOptions& options, const Message& input, Request& request) {
  request.set_workflow_id(options.id);
  request.mutable_workflow_type()->set_name(options.workflow);
  request.mutable_task_queue()->set_name(options.task_queue);
  *request.mutable_input() = ToPayloads(ToJson(input));
  *request.mutable_workflow_execution_timeout() = ToWire(options.timeout);
  *request.mutable_workflow_task_timeout() = ToWire(kWorkflowTaskTimeout);
}

}  // namespace reckon::temporal
