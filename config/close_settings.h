#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "config/config.h"

namespace reckon {

struct CloseSettings {
  // Without it, a key is made in the file store.
  std::optional<std::filesystem::path> signing_key_file;
  // For each channel, as TOML: those of its settings that decide how it is read and matched. None is a secret.
  std::map<std::string, std::string> matching_settings;
};

// Reads such settings back. Throws UsageError, also for any other setting.
ChannelConfig LoadMatchingSettings(const std::filesystem::path& file);

}  // namespace reckon
