#pragma once

#include <string>

#include "domain/calendar.h"

namespace reckon::rocketmq {

struct Settings {
  // host:port of a RocketMQ 5 proxy's gRPC service.
  std::string endpoint;
  // Of message type TRANSACTION. All its producers must answer check-backs from the same database.
  std::string topic;
  // Used by nobody else: it is how we learn that a message was delivered.
  std::string consumer_group;
  std::string resource_namespace;
  bool tls = false;
  // PEM. The system's authorities when empty.
  std::string ca_file;
  std::string access_key;
  std::string secret_key;
  Duration request_timeout = std::chrono::seconds(5);
};

// Throws UsageError for settings that cannot work, or that would expose the keys. Both clients call it.
void Validate(const Settings& settings);

}  // namespace reckon::rocketmq
