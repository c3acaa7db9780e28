#include "adapters/kafka/handle.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>
#include <syslog.h>

#include <array>

#include "domain/errors.h"

namespace reckon::kafka {
namespace {

using Configuration = Owned<rd_kafka_conf_t, rd_kafka_conf_destroy>;
using Text = std::array<char, 512>;

void Set(const Configuration& configuration, const std::string& name, const std::string& value) {
  Text error{};
  if (rd_kafka_conf_set(configuration.get(), name.c_str(), value.c_str(), error.data(), error.size()) !=
      RD_KAFKA_CONF_OK) {
    throw UsageError(fmt::format("Kafka property {}: {}", name, error.data()));
  }
}

Properties CurrentValues(const Configuration& configuration, Properties properties) {
  for (auto& [name, value] : properties) {
    Text text{};
    size_t size = text.size();
    rd_kafka_conf_get(configuration.get(), name.c_str(), text.data(), &size);
    value = text.data();
  }
  return properties;
}

void Log(const rd_kafka_t* /*handle*/, int level, const char* /*facility*/, const char* text) {
  spdlog::log(level <= LOG_WARNING ? spdlog::level::warn : spdlog::level::debug, "Kafka: {}", text);
}

}  // namespace

Handle OpenHandle(const Settings& settings, const Role& role) {
  if (settings.brokers.empty() || settings.topic.empty()) throw UsageError("Kafka needs brokers and a topic");
  Configuration configuration(rd_kafka_conf_new());
  rd_kafka_conf_set_log_cb(configuration.get(), Log);
  if (role.on_delivery != nullptr) rd_kafka_conf_set_dr_msg_cb(configuration.get(), role.on_delivery);
  Set(configuration, "bootstrap.servers", settings.brokers);
  Set(configuration, "client.id", "reckon");
  for (const auto& [name, value] : role.defaults) Set(configuration, name, value);
  for (const auto& [name, value] : role.fixed) {
    if (!value.empty()) Set(configuration, name, value);
  }

  // Properties have aliases, so we look at what each one does, and not at its name.
  const Properties fixed = CurrentValues(configuration, role.fixed);
  for (const auto& [name, value] : settings.properties) {
    Set(configuration, name, value);
    if (CurrentValues(configuration, role.fixed) != fixed) {
      throw UsageError(fmt::format("Kafka property {} cannot be changed: records could be lost or repeated", name));
    }
  }

  Text error{};
  Handle handle(rd_kafka_new(role.type, configuration.get(), error.data(), error.size()));
  if (!handle) throw UsageError(fmt::format("Kafka properties: {}", error.data()));
  // The handle owns it now.
  [[maybe_unused]] const rd_kafka_conf_t* adopted = configuration.release();
  return handle;
}

}  // namespace reckon::kafka
