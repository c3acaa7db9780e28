#include "tests/simulation/repeated_pairs.h"

#include <fmt/core.h>

namespace reckon::simulation {
namespace {

Record PaymentOf(int order, ReconDate day) {
  Record r;
  r.currency = Currency::Of("EUR");
  r.amount_minor = 100;
  r.date = day;
  r.occurred_at = SpanOf(day, absl::UTCTimeZone()).begin + std::chrono::hours(12);
  r.merchant_ref = fmt::format("M{}", order);
  r.channel_ref = fmt::format("C{}", order);
  return r;
}

void InsertAnywhere(std::vector<Step>& steps, const std::vector<Step>& added, Dice& dice) {
  steps.insert(steps.begin() + dice.Below(static_cast<int>(steps.size()) + 1), added.begin(), added.end());
}

}  // namespace

void AddRepeatedPairs(History& history, Dice& dice) {
  const int order = dice.Below(4);
  const bool in_parts = dice.Percent(20);
  ReconDate day = kFirstDay + dice.Below(2);
  for (int n = 0; n < 3 && day < kFirstDay + kDays; ++n, day += dice.OneOf({1, 1, 2, 3})) {
    Record row = PaymentOf(order, day);
    Record ours = row;
    ours.side = Side::kInternal;
    ours.payment_id = fmt::format("F{}-again{}", order, n);
    if (in_parts) row.payment_id = fmt::format("part{}", n);
    row.fee_minor = 1;

    for (Step& step : history.steps) {
      if (step.act == Act::kStatement && step.day == day && dice.Percent(60)) step.entries.push_back({row});
    }
    const Step judge{.act = Act::kSecondLevel, .day = day};
    Step statement{.act = Act::kStatement, .day = day};
    statement.entries = {{row}};
    Step file{.act = Act::kPartialFile, .day = day};
    file.entries = {{ours}};
    InsertAnywhere(history.steps, {statement, judge}, dice);
    InsertAnywhere(history.steps, {file, judge}, dice);
  }
}

}  // namespace reckon::simulation
