#include "jobs/interruption.h"

#include <atomic>
#include <csignal>
#include <stdexcept>
#include <thread>

namespace reckon::jobs {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

void CatchInterruptions() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // A reader that leaves early, such as `head`, must not keep the servers from being stopped either.
  std::signal(SIGPIPE, SIG_IGN);
}

bool Interrupted() { return interrupted; }

void ThrowIfInterrupted() {
  if (interrupted) throw std::runtime_error("interrupted; the same command goes on from here");
}

void WaitForInterruption() {
  while (!interrupted) std::this_thread::sleep_for(std::chrono::milliseconds(100));
}

}  // namespace reckon::jobs
