#pragma once

#include <string>
#include <utility>

namespace reckon {

// While it lasts, whatever this thread logs belongs to a batch.
class LogContext {
 public:
  explicit LogContext(std::string batch_no) : outer_(std::exchange(current, std::move(batch_no))) {}
  LogContext(const LogContext&) = delete;
  LogContext& operator=(const LogContext&) = delete;
  ~LogContext() { current = std::move(outer_); }

  // Empty outside a run.
  static const std::string& BatchNo() { return current; }

 private:
  static inline thread_local std::string current;
  std::string outer_;
};

}  // namespace reckon
