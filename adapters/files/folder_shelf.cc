#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "adapters/files/local_file.h"
#include "adapters/files/shelf.h"
#include "adapters/system/file_descriptor.h"

namespace reckon {
namespace {

namespace fs = std::filesystem;

void Sync(const fs::path& path) {
  if (fsync(FileDescriptor::Open(path, O_RDONLY).get()) != 0) ThrowSystemError("cannot sync " + path.string());
}

class FolderShelf final : public Shelf {
 public:
  explicit FolderShelf(fs::path folder) : folder_(std::move(folder)) {}

  void Take(const fs::path& scratch_file, const std::string& key) override {
    const fs::path target = folder_ / key;
    Sync(scratch_file);
    MakePrivateFolders(target.parent_path());
    fs::rename(scratch_file, target);
    // Not sooner: a download killed before the rename must be able to open its file again.
    fs::permissions(target, fs::perms::owner_read);
    Sync(target.parent_path());
  }

  bool Has(const std::string& key) const override { return fs::is_regular_file(folder_ / key); }

  std::unique_ptr<ByteSource> Open(const std::string& key) const override {
    return Has(key) ? OpenLocalFile(folder_ / key) : nullptr;
  }

  void Remove(const std::string& key) override { fs::remove_all(folder_ / key); }

 private:
  fs::path folder_;
};

}  // namespace

std::unique_ptr<Shelf> OpenFolderShelf(const fs::path& folder) { return std::make_unique<FolderShelf>(folder); }

void MakePrivateFolders(const fs::path& folder) {
  if (fs::is_directory(folder)) return;
  MakePrivateFolders(folder.parent_path());
  if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) ThrowSystemError("cannot make " + folder.string());
  Sync(folder.parent_path());
}

}  // namespace reckon
