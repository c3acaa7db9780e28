#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace reckon {

// Repeats a step on a thread of its own for as long as it lives. The step returns how long to pause. If it throws, the
// error is logged under `name` and the pause grows.
class BackgroundLoop {
 public:
  using Step = std::function<std::chrono::milliseconds()>;

  BackgroundLoop(std::string name, Step step);
  // Waits for the running step.
  ~BackgroundLoop();

  // Cuts the present or the next pause short.
  void Wake();

 private:
  void Run(const std::string& name, const Step& step);

  std::mutex mutex_;
  std::condition_variable changed_;
  bool woken_ = false;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace reckon
