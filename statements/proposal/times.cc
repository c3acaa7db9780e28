#include <fmt/format.h>

#include <algorithm>

#include "statements/proposal/draft.h"
#include "statements/text.h"

namespace reckon::statements::proposal {
namespace {

using enum ColumnRole;

bool HoldsClocks(const ColumnProfile& column) { return IsFilled(column) && column.times().all_clocks; }

void ProposeTimeFormat(Draft& draft, const std::vector<Profile>& columns) {
  const auto any = [&](bool ColumnProfile::Times::* fact) {
    return std::ranges::any_of(columns, [&](Profile column) { return column->times().*fact; });
  };
  const bool day_first = any(&ColumnProfile::Times::day_first);
  const bool month_first = any(&ColumnProfile::Times::month_first);
  if (const auto& digits = columns.front()->times().epoch_digits; !digits.empty()) {
    constexpr auto kUnits = Names("epoch_seconds", "epoch_millis", "epoch_micros");
    draft.Set("time_format", TomlText(kUnits.at((*digits.begin() - 10) / 3)));
  } else if (day_first != month_first) {
    draft.Set("time_format", day_first ? R"("dmy")" : R"("mdy")");
  } else if (any(&ColumnProfile::Times::ambiguous)) {
    draft.Ask("time_format", R"(Is the day first, "dmy", or the month, "mdy"? The dates read both ways)", R"("dmy")");
  }
}

void ProposeZone(Draft& draft, const ColumnProfile& time) {
  if (!time.times().without_offset || draft.Map("timezone", draft.Take(kZone, HoldsWords)) != nullptr) return;
  const std::string name = Plain(time.name());
  if (name.ends_with("utc") || name.ends_with("gmt")) return draft.Set("timezone", R"("UTC")");
  draft.Note(
      R"(the times have no offset, so they are read in the channel's or bank's zone; for another, add timezone = "UTC" or the like)");
}

}  // namespace

bool ProposeTime(Draft& draft, bool of_refunds) {
  // In a file of refunds, the order's own times are not those of the refund.
  const Fits fits = [&](const ColumnProfile& c) {
    return c.times().count > 0 && !(of_refunds && IsOfTheOrder(c.name()));
  };
  Profile paid = of_refunds ? draft.Take(kRefundedAt, fits) : nullptr;
  if (paid == nullptr) paid = draft.Take(kPaidAt, fits);
  const Profile updated =
      draft.Take(kUpdatedAt, [&](const ColumnProfile& c) { return fits(c) && draft.IsFullOfTimes(&c); });
  const bool needs_fallback = !draft.IsFullOfTimes(paid) || draft.IsFor(MappedFile::kRecords);
  std::vector<Profile> times = {paid, needs_fallback ? draft.Take(kCreatedAt, fits) : nullptr};
  std::erase(times, nullptr);
  const Fits holds_times = [&](const ColumnProfile& c) { return fits(c) && HoldsTimes(c); };
  if (const Profile only = times.empty() ? draft.TakeOnly(holds_times) : nullptr) times.push_back(only);
  if (times.empty()) {
    draft.Ask("columns.time", "Which column says when the money moved?" + draft.Among(HoldsTimes));
    return false;
  }
  Profile clock = draft.Take(kClock, HoldsClocks);
  if (clock == nullptr && !times.front()->times().with_clock) clock = draft.TakeOnly(HoldsClocks);
  draft.MapFirstOf(clock != nullptr ? "date" : "time", times);
  draft.Map("time", clock);
  if (draft.IsFor(MappedFile::kRecords)) {
    const Profile counted = draft.Take(kVersion, HoldsAmounts);
    draft.Map("version", counted != nullptr ? counted : updated);
  }
  ProposeTimeFormat(draft, times);
  ProposeZone(draft, *times.front());
  return paid != nullptr && !draft.IsFullOfTimes(paid);
}

}  // namespace reckon::statements::proposal
