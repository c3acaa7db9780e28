#pragma once

#include <filesystem>

#include "adapters/files/file_store.h"
#include "adapters/files/scratch_file.h"
#include "domain/source_file.h"

// Taking in a file that a person names.
namespace reckon {

// A file store that is removed with this object, for a file that is only tried.
class ScratchStore {
 public:
  explicit ScratchStore(const FileStore& lasting)
      : root_(ScratchFile::UniquePath(lasting.ScratchFolder())), files_(root_) {}
  ScratchStore(const ScratchStore&) = delete;
  ScratchStore& operator=(const ScratchStore&) = delete;
  ~ScratchStore() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
  }

  FileStore& files() { return files_; }

 private:
  std::filesystem::path root_;
  FileStore files_;
};

inline SourceFile PutLocalFile(FileStore& files, const std::filesystem::path& path) {
  const StoredFile stored = files.Put(path);
  return {.sha256 = stored.sha256,
          .size = stored.size,
          .name = path.filename(),
          .location = std::filesystem::absolute(path)};
}

}  // namespace reckon
