#pragma once

#include <optional>

#include "adapters/embedded/server.h"
#include "adapters/system/file_lock.h"

namespace reckon::embedded {

// Keeps a server running. Each holder has a shared lock on one file, so the kernel counts them, killed ones
// included. A second, exclusive lock lets one holder at a time start, inspect or stop the server.
class Lease {
 public:
  explicit Lease(Server& server);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  void Revive();

 private:
  FileLock TakeTurn() const;
  std::filesystem::path holders_file() const { return server_.folder() / "holders.lock"; }
  bool Held() const;

  Server& server_;
  std::optional<FileLock> hold_;
};

}  // namespace reckon::embedded
