#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "adapters/kafka/settings.h"
#include "domain/calendar.h"

namespace reckon::kafka {

struct Message {
  std::string key;
  std::string body;
  std::map<std::string, std::string> headers;
};

struct SendResult {
  // Every in-sync replica has the message. If not, it may or may not have been stored.
  bool acknowledged = false;
  std::string error;
};

// An idempotent producer. Thread-safe: batches take turns.
class Producer {
 public:
  // Neither blocks nor fails while the brokers are away.
  explicit Producer(const Settings& settings);
  ~Producer();

  // One result for each message, in order. Nothing stays queued once it returns.
  std::vector<SendResult> Send(std::span<const Message> messages, Duration timeout);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace reckon::kafka
