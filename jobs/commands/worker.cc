#include <spdlog/spdlog.h>

#include "jobs/commands/commands.h"
#include "jobs/interruption.h"
#include "jobs/logging.h"
#include "jobs/monitoring.h"
#include "jobs/session.h"
#include "operations/schedules.h"

namespace reckon::jobs {
namespace {

using activities::Queue;

constexpr const char* kDefaultAddress = "127.0.0.1:8080";

std::unique_ptr<HttpServer> Listen(const Invocation& call, const std::optional<std::string>& address) {
  const std::string certificate = call.Text("--tls-cert").value_or("");
  const std::string key = call.Text("--tls-key").value_or("");
  if (certificate.empty() != key.empty() || (!key.empty() && !address))
    throw UsageError("--tls-cert and --tls-key go together, and with --listen");
  return address ? std::make_unique<HttpServer>(HttpServer::Settings{*address, certificate, key}) : nullptr;
}

Exit Serve(const Invocation& call, const std::set<Queue>& queues, bool with_schedules) {
  LogForService(call.verbose);
  // A busy port is found before any server is started.
  const auto server =
      Listen(call, with_schedules ? call.Text("--listen").value_or(kDefaultAddress) : call.Text("--listen"));
  Session session(call);
  session.HostWorker(queues);
  if (with_schedules) operations::ChannelSchedules(session.resources(), session.temporal(), call.Actor()).Sync();
  if (!session.resources().config().temporal) {
    spdlog::info("Temporal's web UI is at {}", session.resources().embedded().temporal_ui_address());
  }
  std::shared_ptr<void> serving;
  if (server) {
    AddMonitoringRoutes(*server, session);
    serving = server->Start();
    spdlog::info("listening on {}", server->url());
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
  const auto listen = [](const std::string& otherwise) {
    return Option{"--listen", "HOST:PORT", "Serve /healthz, /readyz and /metrics here (default: " + otherwise + ")"};
  };
  const Option certificate{"--tls-cert", "FILE", "Serve HTTPS with this PEM certificate"};
  const Option key{"--tls-key", "FILE", "The certificate's private key"};
  return {{"worker",
           "Serve task queues until stopped",
           {{"--queues", "LIST", "Some of " + ListNames<Queue>() + " (default: all)", Option::kAny},
            listen("nowhere"),
            certificate,
            key},
           Worker},
          {"up",
           "Serve every queue and keep the daily schedules, until stopped",
           {listen(kDefaultAddress), certificate, key},
           Up}};
}

}  // namespace reckon::jobs
