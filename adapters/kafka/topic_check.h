#pragma once

#include "adapters/kafka/settings.h"

namespace reckon::kafka {

// Throws unless the brokers answer and have the topic. It creates nothing.
void CheckTopic(const Settings& settings);

}  // namespace reckon::kafka
