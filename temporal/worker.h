#pragma once

#include <memory>
#include <vector>

#include "temporal/client.h"
#include "temporal/task_queue.h"

namespace reckon::temporal {

// Serves task queues on threads of its own from construction until Stop, through any outage of the server.
class Worker {
 public:
  Worker(const Client& client, std::vector<TaskQueue> queues);
  ~Worker();  // Stops with no grace.

  // Takes no more tasks and gives running activities `grace` to finish. Those still running are then handed back to
  // the server for another worker, and stopped. Returns when their functions have returned.
  void Stop(Duration grace);

 private:
  class Threads;
  std::unique_ptr<Threads> threads_;
};

}  // namespace reckon::temporal
