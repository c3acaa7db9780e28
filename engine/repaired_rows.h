#pragma once

#include <cstdint>
#include <functional>
#include <map>

#include "engine/second_level.h"

namespace reckon::engine {

// By group: the row that it was repaired for, where its latest difference shows another. Under new keys the two may
// part, and the group must stay with that row. It reads the day's revisions until it finds the row.
std::map<int64_t, Record> FindRepairedRows(const SecondLevelStores& stores, const std::function<void()>& keep_going);

}  // namespace reckon::engine
