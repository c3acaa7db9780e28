#include "adapters/kafka/topic_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <stdexcept>

#include "adapters/kafka/handle.h"

namespace reckon::kafka {

void CheckTopic(const Settings& settings) {
  constexpr int kTimeoutMs = 10'000;
  const Handle handle = OpenHandle(settings, {.type = RD_KAFKA_PRODUCER});
  const rd_kafka_metadata_t* answer = nullptr;
  // Asking for one topic by name could make the broker create it.
  if (const auto error = rd_kafka_metadata(handle.get(), /*all_topics=*/1, nullptr, &answer, kTimeoutMs))
    throw std::runtime_error(fmt::format("Kafka at {}: {}", settings.brokers, rd_kafka_err2str(error)));
  const Owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy> metadata(answer);
  const auto is_ours = [&](const rd_kafka_metadata_topic_t& topic) { return topic.topic == settings.topic; };
  if (std::ranges::none_of(std::span(metadata->topics, metadata->topic_cnt), is_ours))
    throw std::runtime_error(fmt::format("Kafka at {} shows no topic {}", settings.brokers, settings.topic));
}

}  // namespace reckon::kafka
