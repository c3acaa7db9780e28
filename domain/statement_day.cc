#include "domain/statement_day.h"

#include <fmt/core.h>

#include "domain/errors.h"

namespace reckon {

StatementDayCheck::StatementDayCheck(ReconDate date, const MatchRules& rules, bool spans_days)
    : date_(date),
      zone_(rules.zone),
      spans_days_(spans_days),
      earliest_(SpanOf(date - rules.lookback_days, rules.zone).begin),
      day_(SpanOf(date, rules.zone)) {
  day_with_margin_ = {day_.begin - rules.cutoff_window, day_.end + rules.cutoff_window};
}

void StatementDayCheck::Add(const RecordFigures& record) {
  // Other kinds may carry the time of the payment that they undo, however old that is.
  const Instant from = record.kind != Kind::kPayment ? Instant::min()
                       : spans_days_                 ? earliest_
                                                     : day_with_margin_.begin;
  if (!Span{from, day_with_margin_.end}.Contains(record.occurred_at)) Refuse(record);
  if (!first_) first_ = record;
  any_of_the_day_ |= day_.Contains(record.occurred_at);
}

void StatementDayCheck::Finish() const {
  if (first_ && !any_of_the_day_ && !spans_days_) Refuse(*first_);
}

void StatementDayCheck::Refuse(const RecordFigures& record) const {
  throw InputRefused(fmt::format("line {}: the record is of {}, so this is not the statement for {}", record.line,
                                 FormatInstant(record.occurred_at, zone_), FormatDate(date_)));
}

}  // namespace reckon
