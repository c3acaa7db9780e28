#pragma once

#include <librdkafka/rdkafka.h>

#include <map>
#include <memory>
#include <string>

#include "adapters/kafka/settings.h"

namespace reckon::kafka {

template <auto destroy>
struct Destroyer {
  void operator()(auto* object) const { destroy(object); }
};

// A librdkafka object, with the function that frees it.
template <typename T, auto destroy>
using Owned = std::unique_ptr<T, Destroyer<destroy>>;

using Handle = Owned<rd_kafka_t, rd_kafka_destroy>;
using Properties = std::map<std::string, std::string>;

struct Role {
  rd_kafka_type_t type;
  // The settings may change these,
  Properties defaults;
  // but not these, under any of their names. An empty one must stay unset.
  Properties fixed;
  void (*on_delivery)(rd_kafka_t*, const rd_kafka_message_t*, void*) = nullptr;
};

// Throws UsageError.
Handle OpenHandle(const Settings& settings, const Role& role);

}  // namespace reckon::kafka
