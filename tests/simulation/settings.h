#pragma once

#include <string>
#include <vector>

#include "tests/simulation/history.h"

namespace reckon::simulation {

// What a mapping does to the records of a file.
enum class Mapping : uint8_t { kAsWritten, kOneAmount, kOnlyPaid, kNoChannelRef, kHalfADayLater };
constexpr auto NamesOf(Mapping) {
  return Names("as written", "one amount", "only paid", "no channel_ref", "half a day later");
}

// Those that only a rebuild changes.
struct Settings {
  MatchOn match_on = MatchOn::kMerchantRef;
  int zone_hours = 0;
  Mapping mapping = Mapping::kAsWritten;

  absl::TimeZone zone() const { return absl::FixedTimeZone(zone_hours * 3600); }
  MatchRules AppliedTo(MatchRules rules) const;
  // Both give each record its day in the zone.
  std::vector<Incoming> ReadEvents(std::vector<Incoming> events) const;
  std::vector<Incoming> ReadFile(std::vector<Incoming> records) const;
};

// Each setting is often the one that a channel starts with.
Settings SettingsFor(uint32_t choice);
std::string Describe(const Settings& settings);

}  // namespace reckon::simulation
