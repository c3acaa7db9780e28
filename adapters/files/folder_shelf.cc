#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "adapters/files/local_file.h"
#include "adapters/files/shared_folder.h"
#include "adapters/system/file_descriptor.h"

namespace reckon {
namespace {

namespace fs = std::filesystem;

void Sync(const fs::path& path) {
  if (fsync(FileDescriptor::Open(path, O_RDONLY).get()) != 0) ThrowSystemError("cannot sync " + path.string());
}

enum class Readers : uint8_t { kOwner, kByUmask };

class FolderShelf final : public Shelf {
 public:
  FolderShelf(fs::path folder, Readers readers) : folder_(std::move(folder)), readers_(readers) {}

  void Take(const fs::path& scratch_file, const std::string& key) override {
    const fs::path target = folder_ / key;
    Sync(scratch_file);
    if (readers_ == Readers::kOwner) {
      MakePrivateFolders(target.parent_path());
    } else {
      fs::create_directories(target.parent_path());
    }
    fs::rename(scratch_file, target);
    // Not sooner: a download killed before the rename must be able to open its file again.
    if (readers_ == Readers::kOwner) fs::permissions(target, fs::perms::owner_read);
    Sync(target.parent_path());
  }

  bool Has(const std::string& key) const override { return fs::is_regular_file(folder_ / key); }

  std::unique_ptr<ByteSource> Open(const std::string& key) const override {
    return Has(key) ? OpenOwnFile(folder_ / key) : nullptr;
  }

  void Remove(const std::string& key) override { fs::remove_all(folder_ / key); }

 private:
  fs::path folder_;
  Readers readers_;
};

}  // namespace

std::unique_ptr<Shelf> OpenFolderShelf(const fs::path& folder) {
  return std::make_unique<FolderShelf>(folder, Readers::kOwner);
}

std::unique_ptr<Shelf> OpenSharedFolderShelf(const fs::path& folder) {
  return std::make_unique<FolderShelf>(folder, Readers::kByUmask);
}

void MakePrivateFolders(const fs::path& folder) {
  if (fs::is_directory(folder)) return;
  MakePrivateFolders(folder.parent_path());
  if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) ThrowSystemError("cannot make " + folder.string());
  Sync(folder.parent_path());
}

}  // namespace reckon
