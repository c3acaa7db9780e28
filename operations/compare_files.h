#pragma once

#include <filesystem>
#include <memory>

#include "config/config.h"
#include "engine/file_results.h"

namespace reckon::operations {

// Compares two files, each taken as complete, by the rules of a run and without any server. `show` may be empty; it
// is first called when both files have been read. The results point into `config`.
std::unique_ptr<engine::FileResults> CompareFiles(const std::filesystem::path& statement,
                                                  const std::filesystem::path& internal, const ChannelConfig& config,
                                                  const engine::ShowGroup& show);

}  // namespace reckon::operations
