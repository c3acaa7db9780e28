#include "adapters/system/temp_directory.h"

#include <cstdlib>
#include <string>

#include "adapters/system/file_descriptor.h"

namespace reckon {

TempDirectory::TempDirectory(const std::filesystem::path& parent) {
  std::string name = std::filesystem::absolute(parent) / "reckon-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) ThrowSystemError("cannot make a folder in " + parent.string());
  path_ = name;
}

TempDirectory::~TempDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace reckon
