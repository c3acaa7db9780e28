#pragma once

#include "adapters/embedded/server.h"
#include "adapters/system/file_descriptor.h"

namespace reckon::embedded {

// MariaDB or MySQL, on a unix socket only.
class MysqlServer : public Server {
 public:
  explicit MysqlServer(const std::filesystem::path& folder);

  // Short enough for a socket address, however long the folder's path is.
  std::string socket() const;

 private:
  void Initialise(const std::filesystem::path& data) override;
  ProcessOptions Command(const std::filesystem::path& data) const override;
  bool Answers() const override;

  FileDescriptor open_folder_;
};

}  // namespace reckon::embedded
