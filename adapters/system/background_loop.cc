#include "adapters/system/background_loop.h"

#include <spdlog/spdlog.h>

#include <algorithm>

namespace reckon {

using std::chrono::milliseconds;

BackgroundLoop::BackgroundLoop(std::string name, Step step)
    : thread_([this, name = std::move(name), step = std::move(step)] { Run(name, step); }) {}

BackgroundLoop::~BackgroundLoop() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void BackgroundLoop::Wake() {
  const std::scoped_lock lock(mutex_);
  woken_ = true;
  changed_.notify_all();
}

void BackgroundLoop::Run(const std::string& name, const Step& step) {
  milliseconds back_off{0};
  for (;;) {
    milliseconds pause{0};
    try {
      pause = step();
      back_off = {};
    } catch (const std::exception& error) {
      spdlog::warn("{}: {}", name, error.what());
      pause = back_off = std::clamp(back_off * 2, milliseconds(500), milliseconds(15'000));
    }
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, pause, [&] { return stopping_ || (woken_ && back_off == milliseconds(0)); });
    if (stopping_) return;
    woken_ = false;
  }
}

}  // namespace reckon
