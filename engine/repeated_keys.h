#pragma once

#include "engine/change_source.h"

namespace reckon::engine {

// The hashes of the keys that the first level matched in these buckets of `statement`, and also on another day within
// `lookback_days`. Now and then it gives one more.
std::vector<RefHash> FindRepeatedKeys(ChangeSource& source, const ChannelView& view, int lookback_days,
                                      const Statement& statement, std::span<const int> buckets);

}  // namespace reckon::engine
