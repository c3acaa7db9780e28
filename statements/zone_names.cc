#include "statements/zone_names.h"

#include <array>
#include <string>

#include "statements/text.h"

namespace reckon::statements {
namespace {

struct Abbreviation {
  std::string_view name;
  int hours;
};
constexpr auto kAbbreviations = std::to_array<Abbreviation>({
    {"UTC", 0},   {"GMT", 0},  {"WET", 0},  {"WEST", 1}, {"BST", 1},   {"CET", 1},   {"CEST", 2},  {"EET", 2},
    {"EEST", 3},  {"SGT", 8},  {"HKT", 8},  {"JST", 9},  {"KST", 9},   {"AEST", 10}, {"AEDT", 11}, {"NZST", 12},
    {"NZDT", 13}, {"BRT", -3}, {"EDT", -4}, {"EST", -5}, {"CDT", -5},  {"MDT", -6},  {"MST", -7},  {"PDT", -7},
    {"PST", -8},  {"MEZ", 1},  {"MESZ", 2}, {"AWST", 8}, {"HST", -10}, {"AKST", -9}, {"AKDT", -8},
});

std::optional<int> OffsetAtHome(std::string_view abbreviation, absl::TimeZone home) {
  // One winter and one summer. The year is fixed, so that a file always reads the same.
  for (const absl::CivilSecond day : {absl::CivilSecond(2026, 1, 15), absl::CivilSecond(2026, 7, 15)}) {
    const auto there = home.At(absl::FromCivil(day, home));
    if (SameIgnoringCase(there.zone_abbr, abbreviation)) return there.offset;
  }
  return std::nullopt;
}

std::optional<int> WrittenOffset(std::string_view name) {
  if (name == "UTC+0" || name == "GMT+0") return 0;
  const auto time = ParseWrittenTime(fmt::format("2000-01-01T00:00:00 {}", name), DateOrder::kUnknown);
  return time ? time->offset_seconds : std::nullopt;
}

// The name becomes a path in the zone database, so it must not lead out of it.
bool IsIanaName(std::string_view name) {
  const auto fits = [](char c) { return IsLetter(c) || IsDigit(c) || Contains("/_+-", {&c, 1}); };
  return Contains(name, "/") && IsLetter(name[0]) && std::ranges::all_of(name, fits);
}

}  // namespace

std::optional<int> OffsetOfAbbreviation(std::string_view name) {
  const auto known =
      std::ranges::find_if(kAbbreviations, [&](const auto& a) { return SameIgnoringCase(a.name, name); });
  return known != kAbbreviations.end() ? std::optional(known->hours * 3600) : std::nullopt;
}

std::optional<absl::TimeZone> ZoneNamed(std::string_view name, absl::TimeZone home) {
  for (const auto offset : {OffsetAtHome(name, home), OffsetOfAbbreviation(name), WrittenOffset(name)}) {
    if (offset) return absl::FixedTimeZone(*offset);
  }
  absl::TimeZone zone;
  return IsIanaName(name) && absl::LoadTimeZone(std::string(name), &zone) ? std::optional(zone) : std::nullopt;
}

std::optional<WrittenTime> ParseWithAbbreviation(std::string_view text, DateOrder order, absl::TimeZone home) {
  const size_t space = text.rfind(' ');
  if (space == text.npos) return std::nullopt;
  const auto name = text.substr(space + 1);
  const auto zone = std::ranges::all_of(name, IsLetter) ? ZoneNamed(name, home) : std::nullopt;
  auto time = zone ? ParseWrittenTime(Trim(text.substr(0, space)), order) : std::nullopt;
  if (zone && time && !time->offset_seconds) time->offset_seconds = zone->At(absl::UnixEpoch()).offset;
  return time;
}

}  // namespace reckon::statements
