#include "jobs/commands/commands.h"
#include "jobs/file_options.h"
#include "jobs/views.h"
#include "operations/compare_files.h"

namespace reckon::jobs {
namespace {

Exit Diff(const Invocation& call) {
  const std::filesystem::path statement = *call.Text("--statement");
  ChannelConfig config = SettingsForFile(call, statement);
  if (const auto match_on = call.Choice<MatchOn>("--match-on")) config.channel.rules.keys.match_on = *match_on;
  if (const auto encoding = call.Text("--internal-encoding")) config.flows.options.encoding = *encoding;
  std::vector<Finding> findings = operations::CompareFiles(statement, *call.Text("--internal"), config);

  Listing listing = DifferenceListing(call.output);
  int64_t id = 0;
  for (Finding& finding : findings) {
    listing.Add(DifferenceRow({.id = ++id, .version = 1, .finding = std::move(finding)}, config.channel.tenant));
  }
  listing.Finish("No differences.");
  return findings.empty() ? Exit::kDone : Exit::kDifferences;
}

}  // namespace

Commands DiffCommand() {
  return {{"diff", "Compare a statement with a file of your records, both taken as complete; needs no server",
           WithFileOptions({{"--statement", "FILE", "The channel's statement", Option::kRequired},
                            {"--internal", "FILE", "Your own records", Option::kRequired},
                            {"--internal-encoding", "NAME", "The encoding of your records, if not UTF-8"},
                            {"--match-on", "REF", "merchant_ref or channel_ref, if not the format's own"}}),
           Diff}};
}

}  // namespace reckon::jobs
