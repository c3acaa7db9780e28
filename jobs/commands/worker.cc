#include <spdlog/spdlog.h>

#include "jobs/commands/commands.h"
#include "jobs/feed_routes.h"
#include "jobs/interruption.h"
#include "jobs/logging.h"
#include "jobs/monitoring.h"
#include "jobs/session.h"
#include "operations/feeds.h"
#include "operations/schedules.h"

namespace reckon::jobs {
namespace {

using activities::Queue;

constexpr const char* kDefaultAddress = "127.0.0.1:8080";
// Chosen like a queue, though it takes no tasks from Temporal.
constexpr const char* kFeedJob = "feed";

std::string JobNames() { return ListNames<Queue>() + ", " + kFeedJob; }

std::unique_ptr<HttpServer> Listen(const Invocation& call, const std::optional<std::string>& address) {
  const std::string certificate = call.Text("--tls-cert").value_or("");
  const std::string key = call.Text("--tls-key").value_or("");
  if (certificate.empty() != key.empty() || (!key.empty() && !address))
    throw UsageError("--tls-cert and --tls-key go together, and with --listen");
  return address ? std::make_unique<HttpServer>(HttpServer::Settings{*address, certificate, key}) : nullptr;
}

Exit Serve(const Invocation& call, const std::set<Queue>& queues, bool with_feeds, bool with_schedules) {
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
  std::optional<operations::LiveFeeds> feeds;
  if (with_feeds) feeds.emplace(session.resources(), session.runs());
  std::shared_ptr<void> serving;
  if (server) {
    AddMonitoringRoutes(*server, session);
    if (with_feeds) AddFeedRoutes(*server, session.resources());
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
  bool with_feeds = !call.Has("--queues");
  for (const std::string& name : call.Texts("--queues")) {
    if (name == kFeedJob) {
      with_feeds = true;
    } else if (const auto queue = FindByName<Queue>(name)) {
      queues.insert(*queue);
    } else {
      throw UsageError("--queues must be some of " + JobNames());
    }
  }
  // Workflow tasks are light, and any worker takes them, so that no deployment can be without one that does.
  queues.insert(Queue::kWorkflows);
  return Serve(call, call.Has("--queues") ? queues : AllQueues(), with_feeds, /*with_schedules=*/false);
}

Exit Up(const Invocation& call) { return Serve(call, AllQueues(), /*with_feeds=*/true, /*with_schedules=*/true); }

}  // namespace

Commands WorkerCommand() {
  const auto listen = [](const std::string& otherwise) {
    return Option{"--listen", "HOST:PORT", "Serve /healthz, /readyz and /metrics here (default: " + otherwise + ")"};
  };
  const Option certificate{"--tls-cert", "FILE", "Serve HTTPS with this PEM certificate"};
  const Option key{"--tls-key", "FILE", "The certificate's private key"};
  return {{"worker",
           "Serve task queues until stopped",
           {{"--queues", "LIST", "Some of " + JobNames() + " (default: all)", Option::kAny},
            listen("nowhere"),
            certificate,
            key},
           Worker},
          {"up",
           "Serve every queue, read the feeds and keep the daily schedules, until stopped",
           {listen(kDefaultAddress), certificate, key},
           Up}};
}

}  // namespace reckon::jobs
