#pragma once

#include <atomic>

#include "adapters/http_server/http_server.h"
#include "jobs/session.h"

namespace reckon::jobs {

// Adds the console to a server that has not started, keeps its search ready, and removes expired uploads.
// Declare it before the serving.
class ConsoleJob {
 public:
  ConsoleJob(HttpServer& server, Session& session);
  ~ConsoleJob() { stopping_ = true; }

 private:
  std::atomic<bool> stopping_ = false;
  BackgroundLoop paging_;
  BackgroundLoop sweeping_;
};

}  // namespace reckon::jobs
