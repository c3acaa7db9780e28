#include "jobs/monitoring.h"

#include <spdlog/spdlog.h>

#include "adapters/metrics/stored_state.h"
#include "adapters/store/tasks.h"

namespace reckon::jobs {
namespace {

bool DatabaseAnswers(Resources& resources) {
  try {
    resources.pool().Get()->Now();
    return true;
  } catch (const std::exception& error) {
    spdlog::warn("the database does not answer: {}", error.what());
    return false;
  }
}

HttpServer::Response Readiness(Session& session) {
  const bool mysql = DatabaseAnswers(session.resources());
  const bool temporal = session.temporal().Healthy();
  const auto word = [](bool answers) { return answers ? "ok" : "unreachable"; };
  return {mysql && temporal ? 200 : 503, fmt::format("mysql {}\ntemporal {}\n", word(mysql), word(temporal))};
}

void AnnounceHistograms(const Config& config) {
  for (const auto& [name, channel] : config.channels) {
    for (const auto stage : NamesOf(store::Stage{})) metrics::Announce(metrics::Latency::kStage, name, stage);
    metrics::Announce(metrics::Latency::kRepair, name);
    metrics::Announce(metrics::Latency::kChannelQuery, name);
  }
}

}  // namespace

void AddMonitoringRoutes(HttpServer& server, Session& session) {
  server.Get("/healthz", [](const HttpServer::Request&) { return HttpServer::Response{.body = "ok\n"}; });
  server.Get("/readyz", [&session](const HttpServer::Request&) { return Readiness(session); });
  AnnounceHistograms(session.resources().config());
  server.Get("/metrics", [&session](const HttpServer::Request&) {
    return HttpServer::Response{.body = metrics::Expose(metrics::SampleStoredState(session.resources())),
                                .content_type = "text/plain; version=0.0.4; charset=utf-8"};
  });
}

}  // namespace reckon::jobs
