#include "adapters/rocketmq/settings.h"

#include <fmt/core.h>

#include "adapters/files/local_file.h"
#include "adapters/rocketmq/connection.h"
#include "domain/errors.h"

namespace reckon::rocketmq {

void Validate(const Settings& settings) {
  ParseEndpoint(settings.endpoint);
  if (settings.topic.empty()) throw UsageError("RocketMQ needs a topic");
  if (settings.access_key.empty() != settings.secret_key.empty()) {
    throw UsageError("RocketMQ needs both an access key and a secret key, or neither");
  }
  RefuseToExposeKeys(settings, settings.endpoint);
  if (!settings.ca_file.empty()) {
    if (!settings.tls) {
      throw UsageError(fmt::format("RocketMQ has the CA file {}, but TLS is off", settings.ca_file));
    }
    OpenLocalFile(settings.ca_file);
  }
}

}  // namespace reckon::rocketmq
