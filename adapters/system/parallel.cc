#include "adapters/system/parallel.h"

#include <atomic>
#include <chrono>
#include <future>
#include <vector>

namespace reckon {

void RepeatInParallel(int threads, const std::function<bool()>& step, const std::function<void()>& meanwhile) {
  std::atomic<bool> failed = false;
  const auto stopping_others = [&](const std::function<void()>& work) {
    try {
      work();
    } catch (...) {
      failed = true;
      throw;
    }
  };
  const std::function<void()> repeat = [&] {
    while (!failed && step()) {
    }
  };
  std::vector<std::future<void>> running;
  running.reserve(threads);
  for (int i = 0; i < threads; ++i) running.push_back(std::async(std::launch::async, stopping_others, repeat));
  for (auto& thread : running) {
    while (thread.wait_for(std::chrono::seconds(1)) != std::future_status::ready) {
      if (meanwhile) stopping_others(meanwhile);
    }
    thread.get();
  }
}

}  // namespace reckon
