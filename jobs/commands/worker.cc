#include <spdlog/spdlog.h>

#include "jobs/commands/commands.h"
#include "jobs/interruption.h"
#include "jobs/logging.h"
#include "jobs/session.h"
#include "operations/schedules.h"

namespace reckon::jobs {
namespace {

using activities::Queue;

Exit Serve(const Invocation& call, const std::set<Queue>& queues, bool with_schedules) {
  LogForService(call.verbose);
  Session session(call);
  session.HostWorker(queues);
  if (with_schedules) operations::ChannelSchedules(session.resources(), session.temporal(), call.Actor()).Sync();
  if (!session.resources().config().temporal) {
    spdlog::info("Temporal's web UI is at {}", session.resources().embedded().temporal_ui_address());
  }
  spdlog::info("ready");
  WaitForInterruption();
  spdlog::info("stopping");
  return Exit::kDone;
}

Exit Worker(const Invocation& call) {
  std::set<Queue> queues;
  for (const std::string& name : call.Texts("--queues")) queues.insert(Invocation::Word<Queue>("--queues", name));
  // Workflow tasks are light, and any worker takes them, so that no deployment can be without one that does.
  queues.insert(Queue::kWorkflows);
  return Serve(call, call.Has("--queues") ? queues : AllQueues(), /*with_schedules=*/false);
}

Exit Up(const Invocation& call) { return Serve(call, AllQueues(), /*with_schedules=*/true); }

}  // namespace

Commands WorkerCommand() {
  return {{"worker",
           "Serve task queues until stopped",
           {{"--queues", "LIST", "Some of " + ListNames<Queue>() + " (default: all)", Option::kAny}},
           Worker},
          {"up", "Serve every queue and keep the daily schedules, until stopped", {}, Up}};
}

}  // namespace reckon::jobs
