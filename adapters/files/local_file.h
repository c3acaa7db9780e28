#pragma once

#include <filesystem>
#include <memory>

#include "domain/byte_source.h"

namespace reckon {

// Reads a file or a pipe. Throws UsageError if the path is missing, forbidden or a folder.
std::unique_ptr<ByteSource> OpenLocalFile(const std::filesystem::path& path);

}  // namespace reckon
