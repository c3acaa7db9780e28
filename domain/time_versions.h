#pragma once

#include <cstdint>
#include <optional>

#include "domain/calendar.h"

// A record's version may be the time of its last change. Two changes can share a time, as they cannot share a number,
// so times are kept in a range of numbers of their own.
namespace reckon {

inline constexpr int64_t kFirstTimeVersion = 9'000'000'000'000'000'000;

// Counts microseconds, which leaves a feed numbers for changes within one millisecond.
inline int64_t VersionAt(Instant time) { return kFirstTimeVersion + ToUnixMillis(time) * 1000; }

inline bool IsTimeVersion(std::optional<int64_t> version) { return version >= kFirstTimeVersion; }

}  // namespace reckon
