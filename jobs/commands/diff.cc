#include "jobs/commands/commands.h"
#include "jobs/file_options.h"
#include "jobs/matches_file.h"
#include "jobs/views.h"
#include "operations/compare_files.h"

namespace reckon::jobs {
namespace {

void RefuseToOverwrite(const std::filesystem::path& output, std::initializer_list<std::filesystem::path> inputs) {
  for (const std::filesystem::path& input : inputs) {
    std::error_code if_missing;
    if (std::filesystem::equivalent(output, input, if_missing))
      throw UsageError("--matches would overwrite " + input.string());
  }
}

Exit Diff(const Invocation& call) {
  const std::filesystem::path statement = *call.Text("--statement");
  ChannelConfig config = SettingsForFile(call, statement);
  if (const auto match_on = call.Choice<MatchOn>("--match-on")) config.channel.rules.keys.match_on = *match_on;
  if (const auto encoding = call.Text("--internal-encoding")) config.flows.options.encoding = *encoding;
  const std::filesystem::path internal = *call.Text("--internal");
  std::optional<MatchesFile> matches;
  engine::ShowGroup show;
  if (const auto path = call.Text("--matches")) {
    RefuseToOverwrite(*path, {statement, internal, call.config_file});
    matches.emplace(*path, config.channel.rules.zone);
    show = [&](const engine::ShownGroup& group) { matches->Add(group); };
  }
  const auto results = operations::CompareFiles(statement, internal, config, show);
  if (matches) matches->Finish();

  Listing listing = DifferenceListing(call.output);
  int64_t id = 0;
  results->ForEachFinding([&](Finding finding) {
    listing.Add(DifferenceRow({.id = ++id, .version = 1, .finding = std::move(finding)}, config.channel.tenant));
  });
  listing.Finish("No differences.");
  return id == 0 ? Exit::kDone : Exit::kDifferences;
}

}  // namespace

Commands DiffCommand() {
  return {{"diff", "Compare a statement with a file of your records, both taken as complete; needs no server",
           WithFileOptions({{"--statement", "FILE", "The channel's statement", Option::kRequired},
                            {"--internal", "FILE", "Your own records", Option::kRequired},
                            {"--internal-encoding", "NAME", "The encoding of your records, if not UTF-8"},
                            {"--match-on", "REF", "merchant_ref or channel_ref, if not the format's own"},
                            {"--matches", "FILE", "Also write each match, difference and suggestion there, as CSV"}}),
           Diff}};
}

}  // namespace reckon::jobs
