#include "domain/rounding.h"
#include "domain/rules/rule.h"

namespace reckon {
namespace {

// A sure reference still tells which invoice a late payment is for.
constexpr int kDaysWithReference = 120;

Rule OtherReference(int days) {
  return {.name = "other reference",
          .reference = ReferenceTest::kOther,
          .party = PartyTest::kAny,
          .amount = AmountTest::kAny,
          .days = days};
}

Rule InText(std::string name, PartyTest party, AmountTest amount) {
  return {.name = std::move(name),
          .reference = ReferenceTest::kInText,
          .party = party,
          .amount = amount,
          .days = kDaysWithReference,
          .one_to_many = true,
          .many_to_one = true};
}

// Money goes out to one party for many reasons, such as a salary and a refund.
Rule PartyAndAmount() {
  Rule rule = {.name = "party and amount", .party = PartyTest::kSame};
  rule.only.kinds = KindsOfMoneyIn();
  return rule;
}

Rule Suggesting(Rule rule, int days) {
  rule.action = RuleAction::kSuggest;
  rule.days = days;
  return rule;
}

Rule SimilarReference(int days) {
  return Suggesting(InText("similar reference", PartyTest::kAny, AmountTest::kAny), days);
}

Rule SameAmount(int days) { return Suggesting({.name = "same amount", .party = PartyTest::kAny}, days); }

}  // namespace

// The better the evidence, the earlier the rule.
std::vector<Rule> DefaultRulesOfBank() {
  constexpr int kDaysForAmountAlone = 14;
  constexpr int kDaysForSimilarReference = 180;
  const Rule near_amount = {.name = "same party",
                            .party = PartyTest::kSame,
                            .tolerance_percent = 5 * PowerOfTen(kSettingExponent),
                            .one_to_many = true,
                            .many_to_one = true};
  return {OtherReference(kDaysWithReference),
          InText("reference and party", PartyTest::kSame, AmountTest::kEqual),
          InText("reference", PartyTest::kNotDifferent, AmountTest::kEqual),
          {.name = "mistyped reference", .reference = ReferenceTest::kMistyped, .party = PartyTest::kSame},
          InText("other amount", PartyTest::kNotDifferent, AmountTest::kAny),
          PartyAndAmount(),
          InText("third party", PartyTest::kAny, AmountTest::kEqual),
          Suggesting(near_amount, kDefaultRuleDays),
          SimilarReference(kDaysForSimilarReference),
          SameAmount(kDaysForAmountAlone)};
}

std::vector<Rule> DefaultRulesOfPaymentChannel(int lookback_days) {
  constexpr int kDaysForAmountAlone = 1;
  return {OtherReference(lookback_days), SimilarReference(lookback_days),
          Suggesting({.name = "mistyped reference", .reference = ReferenceTest::kMistyped}, kDaysForAmountAlone),
          SameAmount(kDaysForAmountAlone)};
}

}  // namespace reckon
