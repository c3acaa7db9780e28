#include "tests/simulation/settings.h"

#include <fmt/core.h>

#include "tests/simulation/dice.h"

namespace reckon::simulation {

using enum Mapping;

MatchRules Settings::AppliedTo(MatchRules rules) const {
  rules.keys.match_on = match_on;
  rules.zone = zone();
  return rules;
}

std::vector<Incoming> Settings::ReadEvents(std::vector<Incoming> events) const {
  for (auto& [record, deleted] : events) record.date = DateOf(record.occurred_at, zone());
  return events;
}

std::vector<Incoming> Settings::ReadFile(std::vector<Incoming> records) const {
  if (mapping == kOnlyPaid) std::erase_if(records, [](const Incoming& entry) { return !entry.record.settled(); });
  for (auto& [record, deleted] : records) {
    if (mapping == kOneAmount) record.amount_minor = 200;
    if (mapping == kNoChannelRef && !record.merchant_ref.empty()) record.channel_ref.clear();
    if (mapping == kHalfADayLater) record.occurred_at += std::chrono::hours(12);
  }
  return ReadEvents(std::move(records));
}

Settings SettingsFor(uint32_t choice) {
  Dice dice(choice);
  return {dice.Percent(40) ? MatchOn::kChannelRef : MatchOn::kMerchantRef,
          dice.Percent(40) ? dice.OneOf({-2, 2, 13}) : 0,
          dice.Percent(40) ? dice.OneOf({kOneAmount, kOnlyPaid, kNoChannelRef, kHalfADayLater}) : kAsWritten};
}

std::string Describe(const Settings& settings) {
  return fmt::format("{}, UTC{:+} and files read as: {}", Name(settings.match_on), settings.zone_hours,
                     Name(settings.mapping));
}

}  // namespace reckon::simulation
