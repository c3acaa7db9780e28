#pragma once

#include <absl/time/civil_time.h>
#include <absl/time/time.h>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace reckon {

using Duration = std::chrono::milliseconds;
using Instant = std::chrono::sys_time<Duration>;
// A day in a channel's time zone.
using ReconDate = absl::CivilDay;

// From `begin` up to, but without, `end`.
struct Span {
  Instant begin;
  Instant end;

  bool Contains(Instant instant) const { return begin <= instant && instant < end; }
  bool operator==(const Span&) const = default;
};

inline Instant FromUnixMillis(int64_t millis) { return Instant(Duration(millis)); }
inline int64_t ToUnixMillis(Instant instant) { return instant.time_since_epoch().count(); }

// Exactly YYYY-MM-DD, and a day that exists.
std::optional<ReconDate> ParseDate(std::string_view text);
std::string FormatDate(ReconDate date);
// RFC 3339, with the zone's offset.
std::string FormatInstant(Instant instant, absl::TimeZone zone = absl::UTCTimeZone());

ReconDate DateOf(Instant instant, absl::TimeZone zone);
Span SpanOf(ReconDate date, absl::TimeZone zone);

// "90s", "10m", "1h30m" or "35d". Never negative.
std::optional<Duration> ParseDuration(std::string_view text);
std::string FormatDuration(Duration duration);

}  // namespace reckon
