#pragma once

#include <stop_token>

#include "temporal/internal/connection.h"
#include "temporal/task_queue.h"

namespace reckon::temporal {

// Runs a workflow task or a query, and answers the server. `give_up` ends the retrying of calls.
void HandleWorkflowTask(const Connection& connection, const TaskQueue& queue, wire::WorkflowTask task,
                        const std::stop_token& give_up);

}  // namespace reckon::temporal
