#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "domain/byte_source.h"

namespace reckon {

// Where a FileStore keeps finished files, under keys such as "raw/ab/ab12". Thread-safe.
class Shelf {
 public:
  virtual ~Shelf() = default;

  // Takes the file over. After a crash at any point, the key holds what it held before or the whole new file.
  virtual void Take(const std::filesystem::path& scratch_file, const std::string& key) = 0;
  virtual bool Has(const std::string& key) const = 0;
  // Null if there is no such file.
  virtual std::unique_ptr<ByteSource> Open(const std::string& key) const = 0;
  // The file of that key, or all files under it.
  virtual void Remove(const std::string& key) = 0;
};

// Scratch files must lie on the folder's file system.
std::unique_ptr<Shelf> OpenFolderShelf(const std::filesystem::path& folder);

// With its parents, for their owner alone.
void MakePrivateFolders(const std::filesystem::path& folder);

}  // namespace reckon
