#pragma once

#include "config/config.h"
#include "jobs/command.h"

// For the commands that read files without any server.
namespace reckon::jobs {

std::vector<Option> WithFileOptions(std::vector<Option> options);

// The settings of --channel, else the defaults of --format or of the format that the file shows; then the overrides.
ChannelConfig SettingsForFile(const Invocation& call, const std::filesystem::path& statement);

// Members of an archive: in JSON a list, and otherwise one text.
Cell MemberNames(OutputFormat output, const std::vector<std::string>& names);

}  // namespace reckon::jobs
