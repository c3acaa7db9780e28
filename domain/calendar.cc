#include "domain/calendar.h"

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <charconv>

namespace reckon {
namespace {

absl::Time ToAbsl(Instant instant) { return absl::FromUnixMillis(ToUnixMillis(instant)); }

Instant StartOf(ReconDate date, absl::TimeZone zone) {
  return FromUnixMillis(absl::ToUnixMillis(absl::FromCivil(date, zone)));
}

}  // namespace

// Not through Abseil's general parser and formatter, which are too slow to call for each of a million rows.
std::optional<ReconDate> ParseDate(std::string_view text) {
  if (text.size() != 10) return std::nullopt;
  const auto number = [&](size_t at, size_t size) {
    int value = 0;
    std::from_chars(&text[at], &text[at] + size, value);
    return value;
  };
  const ReconDate date(number(0, 4), number(5, 2), number(8, 2));
  return FormatDate(date) == text ? std::optional(date) : std::nullopt;
}

std::string FormatDate(ReconDate date) { return fmt::format("{}-{:02}-{:02}", date.year(), date.month(), date.day()); }

std::string FormatInstant(Instant instant, absl::TimeZone zone) {
  return absl::FormatTime(absl::RFC3339_full, ToAbsl(instant), zone);
}

ReconDate DateOf(Instant instant, absl::TimeZone zone) { return absl::ToCivilDay(ToAbsl(instant), zone); }

Span SpanOf(ReconDate date, absl::TimeZone zone) { return {StartOf(date, zone), StartOf(date + 1, zone)}; }

std::optional<Duration> ParseDuration(std::string_view text) {
  constexpr int kMostDays = 36'500;
  absl::Duration duration;
  if (int days = 0; text.ends_with('d') && absl::SimpleAtoi(std::string(text.substr(0, text.size() - 1)), &days)) {
    duration = absl::Hours(24) * days;
  } else if (!absl::ParseDuration(std::string(text), &duration)) {
    return std::nullopt;
  }
  if (duration < absl::ZeroDuration() || duration > absl::Hours(24) * kMostDays) return std::nullopt;
  return absl::ToChronoMilliseconds(duration);
}

std::string FormatDuration(Duration duration) {
  return duration == Duration::zero() ? "0s" : absl::FormatDuration(absl::FromChrono(duration));
}

}  // namespace reckon
