#pragma once

#include <chrono>
#include <set>
#include <string>
#include <vector>

#include "jobs/session.h"

namespace reckon::jobs {

// Says on standard error, once each, why steps of some workflows are being tried again. A worker that cannot take a
// step at all, such as one with outdated settings, leaves no trace in the database.
class RetryNotices {
 public:
  RetryNotices(const Session& session, std::vector<std::string> workflow_ids)
      : session_(session), workflow_ids_(std::move(workflow_ids)) {}

  // It asks Temporal only every few seconds, however often it is called.
  void Show();

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::seconds kPause{3};

  const Session& session_;
  std::vector<std::string> workflow_ids_;
  Clock::time_point next_look_ = Clock::now() + kPause;
  std::set<std::string> said_;
};

}  // namespace reckon::jobs
