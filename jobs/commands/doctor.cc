#include "operations/doctor.h"

#include <fmt/core.h>

#include "jobs/commands/commands.h"
#include "jobs/interruption.h"

namespace reckon::jobs {
namespace {

Exit Doctor(const Invocation& call) {
  CatchInterruptions();
  Listing listing(call.output, {"check", "result", "detail", "advice"});
  bool failed = false;
  operations::Diagnose(call.config_file, [&](const operations::Diagnosis& d) {
    ThrowIfInterrupted();
    failed |= d.health == operations::Health::kFailed;
    if (call.output != OutputFormat::kTable) return listing.Add({d.check, d.health, d.detail, d.advice});
    // A check can take a while, so each is shown as it ends.
    PrintLine(fmt::format("{:8} {}: {}", Name(d.health), d.check, d.detail));
    if (!d.advice.empty()) PrintLine(fmt::format("{:8} -> {}", "", d.advice));
  });
  listing.Finish(failed ? "Some checks failed." : "No check failed.");
  return failed ? Exit::kUsage : Exit::kDone;
}

}  // namespace

Commands DoctorCommand() {
  return {{"doctor", "Check the configuration, its secrets and each connection; moves no money", {}, Doctor}};
}

}  // namespace reckon::jobs
