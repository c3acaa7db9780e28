#pragma once

#include <functional>
#include <memory>
#include <string>

#include "adapters/rocketmq/settings.h"

namespace reckon::rocketmq {

struct Message {
  // What consumers de-duplicate on. Not blank, and without spaces, at which the broker splits keys.
  std::string key;
  // May be empty.
  std::string tag;
  // New for each send. Travels as the user property `attempt_id`, and comes back in check-backs.
  std::string attempt_id;
  std::string body;
};

// A message that the broker has stored and hides from consumers.
struct HalfMessage {
  std::string endpoint;
  std::string message_id;
  std::string transaction_id;
};

enum class Resolution { kCommit, kRollback, kUnknown };

// Says what became of an attempt, which may be another process's. An exception counts as kUnknown: the broker asks
// again, until its checks run out. Runs on the producer's threads, one for each proxy, from construction until the
// destructor returns.
using CheckBack = std::function<Resolution(const std::string& attempt_id)>;

// Sends transactional messages, and answers the broker's check-backs for as long as it lives. Thread-safe.
class TransactionalProducer {
 public:
  // Connects in the background, so it neither blocks nor fails while the broker is away.
  TransactionalProducer(Settings settings, CheckBack check_back);
  ~TransactionalProducer();

  // Throws InputRefused for a message that the broker can never take, and otherwise errors worth retrying. After a
  // failure the half message may exist all the same: skip the local transaction, and check-back will roll it back.
  HalfMessage SendHalf(const Message& message);

  // One try, which never throws and is never to be repeated: after a failure check-back settles the message, as it
  // does after kUnknown. True means only that the proxy took the call; ConfirmingConsumer alone proves delivery.
  bool End(const HalfMessage& half, Resolution resolution);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace reckon::rocketmq
