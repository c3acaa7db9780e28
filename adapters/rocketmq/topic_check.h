#pragma once

#include "adapters/rocketmq/settings.h"

namespace reckon::rocketmq {

// Throws unless the proxy answers and the topic takes transactions. It does not register, so gets no check-back.
void CheckTopic(const Settings& settings);

}  // namespace reckon::rocketmq
