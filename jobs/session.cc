#include "jobs/session.h"

#include <fmt/core.h>

#include <utility>

#include "jobs/interruption.h"
#include "operations/bulk_applying.h"
#include "operations/connect.h"
#include "operations/month_steps.h"
#include "workflows/catalog.h"

namespace reckon::jobs {
namespace {

using activities::Queue;

// Mistakes are found before any server is started.
Config CheckedConfig(const Invocation& call) {
  Config config = LoadConfig(call.config_file);
  const auto channels = call.Texts(kChannelOption.name);
  for (const std::string& channel : channels) {
    // Among several, one that is refused is for the command to report.
    if (channels.size() == 1 || !config.refused_channels.contains(channel)) config.Channel(channel);
  }
  for (const char* option : {"--date", "--from", "--to"}) call.Date(option);
  CatchInterruptions();
  return config;
}

}  // namespace

std::unique_ptr<Resources> OpenDatabase(const Invocation& call) {
  return std::make_unique<Resources>(CheckedConfig(call), Resources::Temporal::kNotNeeded);
}

Session::Session(const Invocation& call)
    : worker_declined_(call.Has(kNoWorkerOption.name)),
      resources_(CheckedConfig(call), Resources::Temporal::kNeeded),
      environment_{resources_, operations::ConnectToTemporal(resources_)},
      runs_(resources_, environment_.temporal, call.Actor()) {}

Session::~Session() { StopWorker(); }

void Session::StopWorker() {
  if (worker_) worker_->Stop(resources_.config().worker.shutdown_grace);
}

void Session::HostWorker(const std::set<Queue>& queues) {
  if (worker_) return;
  const Config& config = resources_.config();
  resources_.RequireSecrets();
  reviving_.emplace("embedded servers", [this, just_checked = true]() mutable {
    if (!std::exchange(just_checked, false)) resources_.embedded().Revive();
    return std::chrono::seconds(2);
  });
  if (queues.contains(Queue::kRepair)) environment_.publisher = &publisher_.emplace(config.events, resources_.pool());
  std::vector<temporal::TaskQueue> served;
  served.reserve(queues.size());
  for (const Queue queue : queues) {
    served.push_back(activities::MakeQueue(queue, environment_));
    if (queue == Queue::kMatch) {
      operations::AddBulkActivity(served.back(), resources_, runs_);
      operations::AddMonthActivities(served.back(), resources_);
    }
  }
  worker_.emplace(temporal(), std::move(served));
}

void Session::HostWorkerUnlessDeclined() {
  if (!worker_declined_) HostWorker(AllQueues());
}

temporal::WorkflowResult Session::Await(const temporal::WorkflowRef& workflow,
                                        const std::function<void()>& meanwhile) const {
  temporal::WorkflowResult result;
  while (result.status == temporal::WorkflowStatus::kRunning) {
    ThrowIfInterrupted();
    try {
      result = temporal().Wait(workflow, Duration(200));
    } catch (const temporal::NotFound&) {
      throw std::runtime_error(fmt::format(
          "Temporal has lost {}. What had begun is not cancelled: `reckon up` or `reckon worker` goes on with it",
          workflow.id));
    }
    if (meanwhile) meanwhile();
  }
  const auto& [type, message] = result.failure;
  if (result.status == temporal::WorkflowStatus::kCompleted) return result;
  if (type == workflows::kInputRefusedType) throw InputRefused(message);
  if (type == workflows::kUsageErrorType) throw UsageError(message);
  throw temporal::Failure(type, message);
}

void Session::DeliverEvents() {
  const int64_t waiting = publisher_ ? publisher_->Drain(Interrupted) : 0;
  if (waiting > 0)
    PrintProgress(
        fmt::format("{} events are not delivered yet; the next worker sends them (see `reckon events`)", waiting));
}

std::set<Queue> AllQueues() { return {Queue::kWorkflows, Queue::kIngest, Queue::kMatch, Queue::kRepair}; }

}  // namespace reckon::jobs
