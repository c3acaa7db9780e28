#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

#include "domain/byte_source.h"

namespace reckon {

// Reads a file or a pipe. Throws UsageError if the path is missing, forbidden or a folder.
std::unique_ptr<ByteSource> OpenLocalFile(const std::filesystem::path& path);

// The same for a file of the file store, which does not stay in the page cache if it is large.
std::unique_ptr<ByteSource> OpenOwnFile(const std::filesystem::path& path);

// Reads to the end.
void ReadInPieces(ByteSource& bytes, const std::function<void(std::string_view)>& take);

}  // namespace reckon
