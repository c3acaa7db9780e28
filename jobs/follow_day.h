#pragma once

#include "jobs/session.h"

namespace reckon::jobs {

// Shows each stage on standard error as it ends, until the run does. With `wait`, it gives up on a run that has been
// waiting for longer, and leaves that run going.
void FollowDay(Session& session, const operations::Day& day, const temporal::WorkflowRef& workflow,
               std::optional<Duration> wait);

}  // namespace reckon::jobs
