#include "temporal/worker.h"

#include <spdlog/spdlog.h>

#include <condition_variable>
#include <mutex>
#include <thread>

#include "temporal/internal/activity_attempt.h"
#include "temporal/internal/connection.h"
#include "temporal/internal/workflow_task.h"

namespace reckon::temporal {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int kWorkflowThreadsPerQueue = 2;
constexpr Duration kPollDrainTimeout = 2s;

}  // namespace

// Each thread polls for one task and runs it, so a worker never holds a task that it has no room for.
class Worker::Threads {
 public:
  Threads(std::shared_ptr<Connection> connection, std::vector<TaskQueue> queues)
      : connection_(std::move(connection)), queues_(std::move(queues)) {
    for (const TaskQueue& queue : queues_) {
      if (queue.name.empty() || queue.max_concurrent_activities < 1) {
        throw std::invalid_argument("a task queue needs a name and room for at least one activity");
      }
    }
  }
  ~Threads() { Stop(0ms); }

  void Start() {
    for (const TaskQueue& queue : queues_) {
      for (int i = 0; i < kWorkflowThreadsPerQueue && !queue.workflows.empty(); ++i) {
        threads_.emplace_back([this, &queue] { Serve<wire::PollWorkflowTaskQueueRequest, wire::WorkflowTask>(queue); });
      }
      for (int i = 0; i < queue.max_concurrent_activities && !queue.activities.empty(); ++i) {
        threads_.emplace_back([this, &queue] { Serve<wire::PollActivityTaskQueueRequest, wire::ActivityTask>(queue); });
      }
    }
  }

  void Stop(Duration grace) {
    const std::lock_guard one_at_a_time(stop_mutex_);
    if (threads_.empty()) return;
    const auto deadline = Clock::now() + grace;
    Update([this] { stopping_ = true; });
    DrainPolls();
    hang_up_.request_stop();
    WaitUntil(deadline, [this] { return polling_ == 0 && working_ == 0; });
    grace_over_.request_stop();
    threads_.clear();
  }

 private:
  template <typename Request, typename Task>
  void Serve(const TaskQueue& queue) {
    auto request = connection_->New<Request>();
    request.mutable_task_queue()->set_name(queue.name);
    request.set_worker_instance_key(instance_key_);
    while (BeginPoll()) {
      Task task;
      const grpc::Status status = connection_->LongPoll(request, task, kLongPollTimeout, hang_up_.get_token());
      Update([this] {
        --polling_;
        ++working_;
      });
      NotePoll(queue, status);
      try {
        if (status.ok() && !task.task_token().empty()) Handle(queue, std::move(task));
      } catch (const std::exception& error) {
        spdlog::warn("task queue {}: a task was dropped, and will come back: {}", queue.name, error.what());
      }
      Update([this] { --working_; });
    }
  }

  void Handle(const TaskQueue& queue, wire::WorkflowTask task) {
    HandleWorkflowTask(*connection_, queue, std::move(task), grace_over_.get_token());
  }
  void Handle(const TaskQueue& queue, wire::ActivityTask task) {
    ActivityAttempt(*connection_, std::move(task), grace_over_.get_token()).Run(queue);
  }

  bool BeginPoll() {
    const std::lock_guard lock(mutex_);
    if (!stopping_) ++polling_;
    return !stopping_;
  }

  // Every thread meets the same outage, so it is logged only now and then.
  void NotePoll(const TaskQueue& queue, const grpc::Status& status) {
    if (status.ok()) return;
    {
      const std::lock_guard lock(mutex_);
      if (stopping_) return;
      if (Clock::now() >= next_warning_) {
        next_warning_ = Clock::now() + 30s;
        spdlog::warn("cannot poll task queue {}, and will keep trying: {}", queue.name, status.error_message());
      }
    }
    connection_->Pause();
    if (status.error_code() != grpc::UNAVAILABLE) WaitUntil(Clock::now() + 1s, [this] { return stopping_; });
  }

  // Hanging up on a poll can lose a task that is already on its way. A server that offers it ends the polls itself,
  // so that each returns either a task or nothing.
  void DrainPolls() {
    wire::Namespace found;
    if (!connection_->CallOnce(connection_->New<wire::DescribeNamespaceRequest>(), found, kPollDrainTimeout).ok() ||
        !found.namespace_info().capabilities().worker_poll_complete_on_shutdown()) {
      return;
    }
    auto request = connection_->New<wire::ShutdownWorkerRequest>();
    request.set_worker_instance_key(instance_key_);
    const auto deadline = Clock::now() + kPollDrainTimeout;
    // Repeated, because a poll may reach the server after the request that should end it.
    do {
      for (const TaskQueue& queue : queues_) {
        request.set_task_queue(queue.name);
        wire::Ignored response;
        if (!connection_->CallOnce(request, response, kPollDrainTimeout).ok()) return;
      }
    } while (!WaitUntil(Clock::now() + 50ms, [this] { return polling_ == 0; }) && Clock::now() < deadline);
  }

  void Update(const std::function<void()>& change) {
    const std::lock_guard lock(mutex_);
    change();
    changed_.notify_all();
  }

  bool WaitUntil(Clock::time_point deadline, const std::function<bool()>& condition) {
    std::unique_lock lock(mutex_);
    return changed_.wait_until(lock, deadline, condition);
  }

  const std::shared_ptr<Connection> connection_;
  const std::vector<TaskQueue> queues_;
  const std::string instance_key_ = NewUuid();
  std::stop_source hang_up_;
  std::stop_source grace_over_;

  std::mutex mutex_;
  std::condition_variable changed_;
  bool stopping_ = false;
  int polling_ = 0;
  int working_ = 0;
  Clock::time_point next_warning_;

  std::mutex stop_mutex_;
  std::vector<std::jthread> threads_;
};

Worker::Worker(const Client& client, std::vector<TaskQueue> queues)
    : threads_(std::make_unique<Threads>(client.connection(), std::move(queues))) {
  threads_->Start();
}

Worker::~Worker() = default;

void Worker::Stop(Duration grace) { threads_->Stop(grace); }

}  // namespace reckon::temporal
