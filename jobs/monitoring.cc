#include "jobs/monitoring.h"

#include <spdlog/spdlog.h>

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

}  // namespace

void AddMonitoringRoutes(HttpServer& server, Session& session) {
  server.Get("/healthz", [](const HttpServer::Request&) { return HttpServer::Response{.body = "ok\n"}; });
  server.Get("/readyz", [&session](const HttpServer::Request&) { return Readiness(session); });
}

}  // namespace reckon::jobs
