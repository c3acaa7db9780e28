#include "tests/simulation/rule_histories.h"

#include <fmt/core.h>

#include "domain/record_versions.h"
#include "domain/rules/rule.h"
#include "tests/simulation/dice.h"

namespace reckon::simulation {
namespace {

std::string AnyPayer(Dice& dice) { return dice.OneOf({"Amber Mills", "Amber Mills", "Birch Works"}); }

std::string AsInvoice(const std::string& reference) {
  return reference.empty() ? "" : "INV-4100" + reference.substr(1);
}

// The same row is written alike in every revision, mostly.
void WriteAsPayersDo(Record& row, Dice& dice) {
  row.party = AnyPayer(dice);
  if (row.channel_ref.empty() || dice.Percent(20)) return;
  if (dice.Percent(75)) row.text = "for " + row.merchant_ref;
  row.merchant_ref = dice.OneOf({"", "", "1"});
  if (dice.Percent(20)) row.amount_minor /= 2;
}

void Mangle(History& history, uint64_t seed) {
  for (Step& step : history.steps) {
    for (auto& [record, deleted] : step.entries) {
      // Equal records stay equal, so that what repeated a delivery still does.
      Dice dice(seed ^ ContentHash(View(record)));
      if (history.is_of_bank) record.merchant_ref = AsInvoice(record.merchant_ref);
      if (record.side == Side::kChannel) {
        if (history.is_of_bank) WriteAsPayersDo(record, dice);
      } else if (history.is_of_bank) {
        record.party = AnyPayer(dice);
        if (!record.merchant_ref.empty() && dice.Percent(85)) record.channel_ref.clear();
      } else if (!record.merchant_ref.empty() && dice.Percent(50)) {
        record.merchant_ref += dice.OneOf({"x", "y"});
      }
    }
  }
}

Record EqualPayment(Side side, ReconDate day, int number, Dice& dice) {
  Record r;
  r.side = side;
  r.currency = Currency::Of("EUR");
  r.amount_minor = 100;
  r.date = day;
  r.occurred_at = SpanOf(day, absl::UTCTimeZone()).begin + std::chrono::hours(12);
  r.party = AnyPayer(dice);
  const auto invoice = [](int n) { return fmt::format("INV-{}", 41000 + n); };
  if (side == Side::kInternal) {
    r.payment_id = fmt::format("F{}", number);
    r.merchant_ref = invoice(number);
  } else {
    r.channel_ref = fmt::format("B{}", number);
    if (dice.Percent(40)) r.text = invoice(number - dice.Below(3));
  }
  return r;
}

}  // namespace

History HistoryWithRules(uint64_t seed) {
  History history = RandomHistory(seed);
  Dice dice(seed * 31 + 7);
  history.is_of_bank = dice.Percent(60);
  Mangle(history, seed);
  std::vector<Step>& steps = history.steps;
  for (int count = dice.Below(4); count > 0; --count) {
    const int size = static_cast<int>(steps.size());
    const auto at = steps.begin() + 1 + std::max(dice.Below(size), dice.Below(size));
    const Step step{.act = dice.Percent(60) ? Act::kBreakMatch : Act::kChangeRules,
                    .choice = static_cast<uint32_t>(dice.Below(4))};
    steps.insert(at, {step, {.act = Act::kSecondLevel}});
  }
  steps.insert(steps.begin(), {.act = Act::kChangeRules, .choice = static_cast<uint32_t>(1 + dice.Below(3))});
  return history;
}

History LongHistoryOfBank(uint64_t seed) {
  constexpr int kLongDays = 30;
  Dice dice(seed);
  History history{.is_of_bank = true, .steps = {{.act = Act::kChangeRules, .choice = 1}}};
  for (int count = 2 * kLongDays; count > 0; --count) {
    const int number = dice.Below(kLongDays);
    const ReconDate day = kFirstDay + number;
    const bool billed = dice.Percent(50);
    Step step{.act = billed ? Act::kStatement : Act::kExport, .day = day, .last_day = day, .option = !billed};
    if (dice.Percent(85)) step.entries = {{EqualPayment(billed ? Side::kChannel : Side::kInternal, day, number, dice)}};
    history.steps.insert(history.steps.end(), {step, {.act = Act::kSecondLevel, .day = day}});
  }
  return history;
}

std::shared_ptr<const RuleSet> PassesFor(uint32_t choice, bool is_of_bank) {
  if (choice == 0) return nullptr;
  // The third lets a payment channel have rules that look at all its loose records.
  std::vector<Rule> rules = is_of_bank || choice == 3 ? DefaultRulesOfBank() : DefaultRulesOfPaymentChannel(1);
  for (Rule& rule : rules) rule.days = choice == 1 ? 1 : 2;
  return std::make_shared<RuleSet>(RuleSet{std::move(rules)});
}

}  // namespace reckon::simulation
