#include "jobs/console_job.h"

#include <spdlog/spdlog.h>

#include "config/console_config.h"
#include "console/router.h"
#include "operations/credentials.h"
#include "operations/uploads.h"
#include "store/records/reference_pages.h"

namespace reckon::jobs {
namespace {

void RequireRunning(const std::atomic<bool>& stopping) {
  if (stopping) throw std::runtime_error("stopped; the next start goes on");
}

Duration SweepUploads(Resources& resources, const std::atomic<bool>& stopping) {
  operations::RemoveExpiredUploads(resources, [&] { RequireRunning(stopping); });
  return std::chrono::minutes(1);
}

Duration PageNewStatements(Resources& resources, const std::atomic<bool>& stopping) {
  for (const store::Channel* channel : resources.UsableChannels()) {
    store::UpdateReferencePages(*resources.pool().Get(), *channel, [&] { RequireRunning(stopping); });
  }
  return std::chrono::seconds(5);
}

}  // namespace

ConsoleJob::ConsoleJob(HttpServer& server, Session& session)
    : paging_("preparing the search", [this, &session] { return PageNewStatements(session.resources(), stopping_); }),
      sweeping_("removing expired uploads", [this, &session] { return SweepUploads(session.resources(), stopping_); }) {
  console::AddConsole(server, session.resources(), session.temporal());
  const std::string& configured = session.resources().config().console->url;
  const std::string& url = configured.empty() ? server.url() : configured;
  spdlog::info("console: {}", url);
  if (const auto link = operations::FirstAdministratorLink(session.resources()))
    spdlog::warn("there is no administrator yet; open {}{} within a day to become the first", url, *link);
}

}  // namespace reckon::jobs
