#pragma once

#include <functional>
#include <string>
#include <vector>

namespace reckon {

// Sends a request to with_brokers.py, and returns the lines of its answer.
std::vector<std::string> AskBrokers(const std::string& request);

// The running test's name, for topics and groups of its own.
std::string TestName();

// Tries until `done` says so, and throws if it never does. The limit only keeps a failure from hanging.
void Eventually(const std::function<bool()>& done);

// A loopback port that is ours, and on which nothing answers.
class DeadPort {
 public:
  enum Kind { kRefusing, kSilent };

  explicit DeadPort(Kind kind);
  DeadPort(const DeadPort&) = delete;
  DeadPort& operator=(const DeadPort&) = delete;
  ~DeadPort();

  const std::string& endpoint() const { return endpoint_; }

 private:
  int socket_;
  std::string endpoint_;
};

// The message of the error that `action` throws, which must be one worth retrying.
std::string PassingErrorOf(const std::function<void()>& action);

}  // namespace reckon
