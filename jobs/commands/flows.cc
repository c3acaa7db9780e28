#include "operations/flows.h"

#include <fmt/core.h>

#include "jobs/commands/commands.h"
#include "jobs/interruption.h"
#include "jobs/judge_again.h"
#include "jobs/session.h"

namespace reckon::jobs {
namespace {

std::optional<std::pair<ReconDate, ReconDate>> CoversOf(const Invocation& call) {
  if (call.Has("--covers") == call.Has("--partial")) {
    throw UsageError("give either --covers FROM..TO, the days that this file makes complete, or --partial");
  }
  const auto range = call.Text("--covers");
  if (!range) return std::nullopt;
  const size_t dots = range->find("..");
  const auto from = ParseDate(range->substr(0, dots));
  const auto to = dots == std::string::npos ? from : ParseDate(range->substr(dots + 2));
  if (!from || !to || *to < *from) throw UsageError("--covers must be a range of days such as 2026-08-18..2026-08-20");
  return std::pair(*from, *to);
}

Exit Import(const Invocation& call) {
  const operations::FlowFile file{*call.Text("--channel"), *call.Text("file"), CoversOf(call)};
  if (!std::filesystem::exists(file.path)) throw UsageError("there is no file " + file.path.string());
  const auto resources = OpenDatabase(call);
  const auto result = operations::ImportFlowFile(*resources, file, call.Actor(), ThrowIfInterrupted);
  PrintDocument(call.output,
                {{"read", result.read},
                 {"added", result.added},
                 {"updated", result.updated},
                 {"outdated", result.outdated},
                 {"unchanged", result.read - result.added - result.updated - result.outdated - result.sealed},
                 {"feed_position", result.position},
                 {"covers", call.Text("--covers")}});
  if (result.sealed > 0)
    PrintProgress(fmt::format("{} records were left out: pruning has sealed their days", result.sealed));
  JudgeAgain(call, *resources, file.channel);
  return Exit::kDone;
}

}  // namespace

Commands FlowsCommand() {
  return {{"flows", "Your own payment records"},
          {"flows import",
           "Load a file of your records; reconciled days are then judged again",
           {{"file", "FILE",
             "CSV or XLSX with payment_id, kind, merchant_ref, channel_ref, status, amount, fee, currency, time",
             Option::kRequired},
            kChannelOption,
            {"--covers", "FROM..TO", "Declare that your records for these whole days are now complete"},
            {"--partial", "", "Declare nothing complete"},
            kByOption,
            kNoWorkerOption},
           Import}};
}

}  // namespace reckon::jobs
