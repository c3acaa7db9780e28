#pragma once

#include <functional>

namespace reckon {

// Calls `step` over and over on `threads` threads until it returns false on each. The first exception ends them all,
// and is thrown again. The calling thread runs `meanwhile` about once a second.
void RepeatInParallel(int threads, const std::function<bool()>& step, const std::function<void()>& meanwhile = {});

}  // namespace reckon
