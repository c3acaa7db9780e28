#pragma once

#include "adapters/http_server/http_server.h"
#include "jobs/session.h"

namespace reckon::jobs {

// /healthz, /readyz and /metrics.
void AddMonitoringRoutes(HttpServer& server, Session& session);

}  // namespace reckon::jobs
