#include "operations/record_caveats.h"

#include <fmt/core.h>

#include "store/connection.h"
#include "store/feed.h"
#include "store/unjudged_days.h"

namespace reckon::operations {

RecordCaveats::RecordCaveats(store::Connection& db, const store::Channel& channel, ReconDate from, ReconDate to)
    : zone_(channel.rules.zone),
      complete_(store::ReadFeedState(db, channel).CoverageOf(channel)),
      unjudged_(store::DaysWithUnjudgedRecords(db, channel, from, to)) {}

std::string RecordCaveats::RemarkOn(ReconDate date, int64_t suspended) const {
  if (unjudged_.contains(date)) return "some of your records are stored but not judged yet; run the day again";
  if (suspended == 0 || complete_.Covers(SpanOf(date, zone_))) return {};
  return fmt::format("your records are not declared complete for this day; rows that wait: {}", suspended);
}

std::optional<UnjudgedRecords> FindUnjudgedRecords(store::Connection& db, const store::Channel& channel,
                                                   std::optional<ReconDate> from, std::optional<ReconDate> to) {
  std::set<ReconDate> days;
  store::ReadSnapshot(db, [&] {
    days = store::DaysWithUnjudgedRecords(db, channel, from.value_or(channel.rules.start_date),
                                          to.value_or(ReconDate(9999, 12, 31)));
  });
  if (days.empty()) return std::nullopt;
  const std::string first = FormatDate(*days.begin());
  const std::string which =
      days.size() == 1 ? first : fmt::format("{} days from {} to {}", days.size(), first, FormatDate(*days.rbegin()));
  return UnjudgedRecords{
      fmt::format("some of your records of {} are stored but not judged yet, so the results are out of date", which),
      fmt::format("`reckon run --channel {} --date {}` judges them all", channel.name, first)};
}

}  // namespace reckon::operations
