#include "store/sources/clock_column.h"

#include <fmt/core.h>

#include "domain/errors.h"

namespace reckon::store {
namespace {

constexpr const char* kTimeFormat = "%E4Y-%m-%d %H:%M:%E*S";

}  // namespace

ClockColumn::ClockColumn(SourceTable table, const std::string& name, absl::TimeZone zone)
    : table_(std::move(table)),
      column_(table_.Column(name)),
      zone_(column_.holds_instants() ? absl::UTCTimeZone() : zone) {
  if (!column_.holds_instants() && column_.times != SourceColumn::Times::kLocal) {
    throw UsageError(
        fmt::format("the column {} is {}, and must be a DATETIME or a TIMESTAMP in MySQL, or a timestamp or a "
                    "timestamptz in PostgreSQL",
                    name, column_.type));
  }
}

std::string ClockColumn::LowestFrom(Instant instant) const {
  // Whole seconds, since the column may cut off the fraction.
  const absl::Time time = absl::FromUnixSeconds(absl::ToUnixSeconds(absl::FromUnixMillis(ToUnixMillis(instant))));
  const int offset = std::min(zone_.At(time).offset, zone_.At(time + absl::Hours(2)).offset);
  return absl::FormatTime(kTimeFormat, time, absl::FixedTimeZone(offset));
}

std::optional<Instant> ClockColumn::Read(SourceServer& server, Extreme extreme) const {
  const auto text = server.ExtremeTime(table_, column_, extreme);
  absl::Time time;
  if (!text || !absl::ParseTime(kTimeFormat, *text, zone_, &time, nullptr)) return std::nullopt;
  return FromUnixMillis(absl::ToUnixMillis(time));
}

}  // namespace reckon::store
