#include "domain/repair_guards.h"

#include <fmt/core.h>

#include "domain/no_repair_suits.h"
#include "domain/repair_strategies.h"
#include "domain/rounding.h"
#include "domain/withheld_repairs.h"

namespace reckon {
namespace {

bool ExceedsBoth(int64_t count, int64_t whole, int64_t most, double share) {
  return count > most && static_cast<double>(count) > share * static_cast<double>(whole);
}

// A lost order has no record of ours to name its business type, so it must be allowed for every type.
bool IsSwitchedOn(RepairAction action, const Finding& finding, const RepairGuards& guards) {
  if (finding.internal) {
    const auto own = guards.actions_by_biz_type.find(finding.internal->biz_type);
    return (own != guards.actions_by_biz_type.end() ? own->second : guards.actions).contains(action);
  }
  bool allowed = guards.actions.contains(action);
  for (const auto& [biz_type, actions] : guards.actions_by_biz_type) allowed &= actions.contains(action);
  return allowed;
}

}  // namespace

int64_t AmountCap::MinorUnits(Currency currency) const {
  const auto own = by_currency.find(currency);
  int64_t units = own != by_currency.end() ? own->second : any_currency.value_or(0);
  for (int exponent = kSettingExponent; exponent > currency.exponent(); --exponent) units /= 10;
  return units;
}

std::optional<std::string> RepairGuards::DifferenceBreaker(int64_t differences, int64_t records) const {
  // A small shop never has as many differences as the usual breaker asks for, even with an empty export.
  constexpr int64_t kFewestOfSmallDay = 10;
  const bool most_differ =
      ExceedsBoth(differences, records, kFewestOfSmallDay - 1, std::max(0.5, breaker_difference_share));
  if (!most_differ && !ExceedsBoth(differences, records, breaker_differences, breaker_difference_share)) {
    return std::nullopt;
  }
  return fmt::format("the breaker tripped: {} differences among {} records", differences, records);
}

std::optional<std::string> RepairGuards::FailureBreaker(int64_t failed, int64_t tried) const {
  if (!ExceedsBoth(failed, tried, breaker_failures, breaker_failure_share)) return std::nullopt;
  return fmt::format("the breaker tripped: {} of {} repairs failed", failed, tried);
}

std::optional<std::string> RepairSpending::ObjectionToOneMore(const Record& billed, const RepairGuards& guards) const {
  if (count >= guards.max_count)
    return fmt::format("the day's cap of {} repairs is reached (max_count)", guards.max_count);
  const auto spent = amount_minor.find(billed.currency);
  const int64_t cap = guards.max_daily_amount.MinorUnits(billed.currency);
  if (billed.amount_minor > cap - (spent != amount_minor.end() ? spent->second : 0)) {
    return fmt::format("the day's cap of {} would be passed (max_daily_amount)", FormatMoney(cap, billed.currency));
  }
  return std::nullopt;
}

void RepairSpending::Add(const Record& billed) {
  ++count;
  amount_minor[billed.currency] += billed.amount_minor;
}

RepairDecision DecideRepair(const Difference& difference, const DiffFacts& facts, const DayFacts& day,
                            const RepairGuards* guards, const MatchRules& rules, const Completeness& completeness) {
  using enum RepairDecision::Step;
  const Finding& finding = difference.finding;
  const auto action = AutomaticActionFor(finding);
  const auto to_people = [&](std::string reason) { return RepairDecision{kPeople, action, std::move(reason)}; };

  if (!action) return to_people(NoRepairSuits(finding.type));
  if (guards == nullptr) return to_people("the channel has no automatic repair");
  if (!difference.handled_by.empty()) return to_people(difference.handled_by + " is handling it");
  if (difference.predecessor_id) return to_people("a person decided on an earlier difference of these records");
  if (!day.repairs_allowed) return to_people(std::string(kRunWithoutRepairs));
  if (auto tripped = guards->DifferenceBreaker(day.differences, day.records)) return to_people(*std::move(tripped));
  if (!IsSwitchedOn(*action, finding, *guards)) return to_people(fmt::format("{} is switched off", Name(*action)));
  if (facts.repaired_before) return to_people("a repair was already sent for these records");
  if (facts.returned) return to_people(std::string(kReturnIsKnown));

  const Record& billed = *finding.channel;
  if (const int64_t cap = guards->max_amount.MinorUnits(billed.currency); billed.amount_minor > cap) {
    return to_people(fmt::format("{} is above the cap of {} (max_amount)",
                                 FormatMoney(billed.amount_minor, billed.currency), FormatMoney(cap, billed.currency)));
  }
  if (!completeness.feed.Covers(rules.WindowOf(billed))) {
    if (completeness.CounterpartIsOverdue(billed, rules)) return to_people("our record may lie before start_date");
    return {kWait, action, "waiting for the merchant's records to be declared complete around its time"};
  }
  return {kRepair, action, fmt::format("{} within every guard", Name(finding.type))};
}

}  // namespace reckon
