#pragma once

#include <cstdint>
#include <functional>
#include <map>

#include "engine/second_level.h"

namespace reckon::engine {

// By group: the row that it was repaired for, where its latest difference shows another. Under new keys the two may
// part, and the group must stay with that row. It reads the whole statement of each day with such a repair.
std::map<int64_t, Record> FindRepairedRows(const SecondLevelStores& stores, const ChannelView& view,
                                           const std::function<void()>& keep_going);

}  // namespace reckon::engine
