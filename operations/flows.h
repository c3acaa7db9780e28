#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "intake/local_files.h"
#include "resources/resources.h"
#include "store/record_import.h"

namespace reckon::operations {

struct FlowFile {
  std::string channel;
  std::filesystem::path path;
  // The whole days for which the file is complete.
  std::optional<CoveredDays> covers;
  bool replace = false;
  // One of the channel's further exports. Empty for `flows`.
  std::string export_name;
  std::optional<FileLabel> label;
};

// Throws UsageError, which lists the exports.
const ReadConfig& ReadingOf(const Config& config, const FlowFile& file);

// Refuses what can be refused without reading the file, and puts it into `files`.
engine::Delivery AcceptFlowFile(Resources& resources, FileStore& files, const FlowFile& file, std::string_view actor);

// Keeps the file and imports it, whole or not at all. Afterwards the channel needs a Runs::Refresh.
engine::ImportResult ImportFlowFile(Resources& resources, const FlowFile& file, std::string_view actor,
                                    const std::function<void()>& keep_going);

}  // namespace reckon::operations
