#include "jobs/file_options.h"

#include <absl/strings/str_join.h>

#include "adapters/files/local_file.h"
#include "config/settlement_config.h"
#include "intake/read_files.h"
#include "messages/value.h"

namespace reckon::jobs {
namespace {

ChannelConfig BaseSettings(const Invocation& call, const std::filesystem::path& statement) {
  if (const auto name = call.Text("--bank")) {
    if (call.Has("--format") || call.Has("--channel")) throw UsageError("--bank names the format already");
    const Config all = LoadConfig(call.config_file);
    const BankConfig& bank = BankNamed(all, *name);
    ChannelConfig config = DefaultsOf(*bank.format);
    config.statement = bank.read;
    config.channel.rules.zone = bank.zone();
    return config;
  }
  if (const auto channel = call.Text("--channel")) {
    if (call.Has("--format")) throw UsageError("--channel names the format already");
    return LoadConfig(call.config_file).Channel(*channel);
  }
  if (const auto format = call.Text("--format")) return DefaultsOf(statements::FormatNamed(*format));
  if (std::filesystem::is_fifo(statement)) throw UsageError("a pipe can be read only once, so give --format");
  return DefaultsOf(RecogniseFormat(*OpenLocalFile(statement), statement.filename(),
                                    {.encoding = call.Text("--encoding").value_or("")}));
}

}  // namespace

std::vector<Option> WithFileOptions(std::vector<Option> options) {
  std::string formats;
  for (const statements::Format* format : statements::AllFormats())
    formats.append(formats.empty() ? "" : ", ").append(format->name);
  options.push_back({"--format", "NAME", "The statement's format, if its content should not decide: " + formats});
  options.push_back({"--channel", "NAME", "Read with this configured channel's format, mappings and rules"});
  options.push_back({"--encoding", "NAME", "The statement's encoding, such as GBK or UTF-16, if not its format's own"});
  options.push_back({"--timezone", "ZONE", "The zone of times without an offset, if not the format's own"});
  return options;
}

ChannelConfig SettingsForFile(const Invocation& call, const std::filesystem::path& statement) {
  ChannelConfig config = BaseSettings(call, statement);
  if (const auto encoding = call.Text("--encoding")) config.statement.options.encoding = *encoding;
  if (const auto name = call.Text("--timezone")) {
    absl::TimeZone& zone = config.channel.rules.zone;
    if (!absl::LoadTimeZone(*name, &zone)) throw UsageError("--timezone must be an IANA name such as Asia/Shanghai");
    config.statement.options.zone = config.flows.options.zone = zone;
  }
  return config;
}

Cell MemberNames(OutputFormat output, const std::vector<std::string>& names) {
  if (output != OutputFormat::kJson) return absl::StrJoin(names, ", ");
  return RawJson{json::Dump(json::Value(names))};
}

}  // namespace reckon::jobs
