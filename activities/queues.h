#pragma once

#include "activities/environment.h"
#include "temporal/task_queue.h"

namespace reckon::activities {

enum class Queue : uint8_t { kWorkflows, kIngest, kMatch, kRepair };
constexpr auto NamesOf(Queue) { return Names("workflows", "ingest", "match", "repair"); }

// Everything that a worker runs for the queue. `environment` must outlive the worker.
temporal::TaskQueue MakeQueue(Queue queue, Environment& environment);

}  // namespace reckon::activities
