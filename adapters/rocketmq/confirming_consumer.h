#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "adapters/rocketmq/settings.h"

namespace reckon::rocketmq {

// A message seen on the topic. The key and attempt id are empty if its sender gave none.
struct Delivery {
  std::string key;
  std::string attempt_id;
  // What the broker needs to take an acknowledgement.
  std::string endpoint;
  std::string message_id;
  std::string receipt_handle;
};

// Reads our own topic back. Each message goes to one member of the group, and comes again after about 15 s unless it
// is acknowledged. A new group starts at the topic's beginning while the broker has that in memory, and otherwise at
// each queue's last message. Receive and Ack belong to one thread; Interrupt may be called from any.
class ConfirmingConsumer {
 public:
  // Connects in the background, so it neither blocks nor fails while the broker is away.
  explicit ConfirmingConsumer(Settings settings);
  ~ConfirmingConsumer();

  // Returns as soon as there are messages, or with none after 5 s. Its errors are worth retrying, after a pause.
  // An interrupted poll lives on in the broker for the rest of its 5 s, and delays what it takes as if that went
  // unacknowledged. So call this only while there is something to confirm.
  std::vector<Delivery> Receive();

  // Call it once the confirmations are stored. Its errors are harmless: the messages come again.
  void Ack(std::span<const Delivery> deliveries);

  // Makes a running Receive, and all later ones, return at once. Ack still works.
  void Interrupt();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace reckon::rocketmq
