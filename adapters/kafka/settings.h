#pragma once

#include <map>
#include <string>

namespace reckon::kafka {

struct Settings {
  // host:port, separated by commas.
  std::string brokers;
  std::string topic;
  // More librdkafka properties, as for TLS and SASL. One that is unknown, or that would weaken what the clients
  // promise, is a UsageError.
  std::map<std::string, std::string> properties;
};

}  // namespace reckon::kafka
