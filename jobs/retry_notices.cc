#include "jobs/retry_notices.h"

namespace reckon::jobs {

void RetryNotices::Show() {
  if (Clock::now() < next_look_) return;
  try {
    for (const std::string& id : workflow_ids_) {
      const auto run = session_.runs().Describe(id);
      if (!run) continue;
      for (const auto& activity : run->pending_activities) {
        if (activity.last_failure && said_.insert(activity.last_failure->message).second)
          PrintProgress("  retrying: " + activity.last_failure->message);
      }
    }
  } catch (const temporal::ServiceError& error) {
    if (said_.insert(error.what()).second) PrintProgress(std::string("  no progress report: ") + error.what());
  }
  next_look_ = Clock::now() + kPause;
}

}  // namespace reckon::jobs
