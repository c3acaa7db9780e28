#pragma once

#include <filesystem>
#include <optional>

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

// The name of a file that came from elsewhere, and where from. Its path on this machine then says nothing.
struct FileLabel {
  std::string name;
  std::string location;
};

inline SourceFile PutLocalFile(FileStore& files, const std::filesystem::path& path,
                               const std::optional<FileLabel>& label = std::nullopt) {
  const StoredFile stored = files.Put(path);
  return {.sha256 = stored.sha256,
          .size = stored.size,
          .name = label ? label->name : path.filename().string(),
          .location = label ? label->location : std::filesystem::absolute(path).string()};
}

}  // namespace reckon
