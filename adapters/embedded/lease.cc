#include "adapters/embedded/lease.h"

#include <spdlog/spdlog.h>

namespace reckon::embedded {

Lease::Lease(Server& server) : server_(server) {
  const FileLock turn = TakeTurn();
  if (!server_.Healthy()) server_.Start(/*keep_address=*/Held());
  hold_.emplace(holders_file(), FileLock::Mode::kShared);
}

Lease::~Lease() {
  try {
    // If the folder was deleted under us, so were its locks, and nobody would ever come to stop the server.
    if (!std::filesystem::exists(server_.folder())) {
      server_.Stop();
      return;
    }
    const FileLock turn = TakeTurn();
    hold_.reset();
    if (!Held()) server_.Stop();
  } catch (const std::exception& error) {
    spdlog::warn("the server in {} may still be running: {}", server_.folder().string(), error.what());
  }
}

void Lease::Revive() {
  const FileLock turn = TakeTurn();
  if (server_.Healthy()) return;
  spdlog::warn("restarting the server in {}, which has stopped answering", server_.folder().string());
  server_.Start(/*keep_address=*/true);
}

FileLock Lease::TakeTurn() const { return FileLock(server_.folder() / "turn.lock"); }

bool Lease::Held() const { return !FileLock::TryAcquire(holders_file()); }

}  // namespace reckon::embedded
