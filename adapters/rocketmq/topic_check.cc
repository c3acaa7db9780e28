#include "adapters/rocketmq/topic_check.h"

#include "adapters/rocketmq/client.h"

namespace reckon::rocketmq {

void CheckTopic(const Settings& settings) { QueryRoute(settings, "reckon@doctor", {}); }

}  // namespace reckon::rocketmq
