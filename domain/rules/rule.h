#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "domain/record.h"

namespace re2 {
class RE2;
}

// The rules as docs/rules.md describes them.
namespace reckon {

enum class RuleAction : uint8_t { kMatch, kSuggest, kSetAside };
constexpr auto NamesOf(RuleAction) { return Names("match", "suggest", "set_aside"); }

enum class ReferenceTest : uint8_t { kNone, kOther, kNormalised, kInText, kMistyped };
constexpr auto NamesOf(ReferenceTest) { return Names("none", "other", "normalised", "in_text", "mistyped"); }

enum class PartyTest : uint8_t { kSame, kNotDifferent, kAny };
constexpr auto NamesOf(PartyTest) { return Names("same", "not_different", "any"); }

enum class AmountTest : uint8_t { kEqual, kAny };
constexpr auto NamesOf(AmountTest) { return Names("equal", "any"); }

// An RE2 pattern that may be found anywhere in a text, in either case.
class TextPattern {
 public:
  // Throws UsageError for one that is malformed, or that an empty text would fit.
  explicit TextPattern(const std::string& pattern);

  bool IsIn(std::string_view text) const;
  const std::string& text() const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

KindSet KindsOfMoneyIn();

// Which records of one side a rule is for. Amounts are in units of 10^-kSettingExponent.
struct RuleFilter {
  Side side = Side::kChannel;
  KindSet kinds = kAllKinds;
  std::optional<Currency> currency;
  std::optional<int64_t> min_amount;
  std::optional<int64_t> max_amount;
  std::optional<TextPattern> party;
  std::optional<TextPattern> text;
  std::optional<TextPattern> reference;

  // It admits every record of the other side.
  bool Admits(const RecordView& record) const;
};

inline constexpr int kDefaultRuleDays = 60;

struct Rule {
  std::string name;
  RuleAction action = RuleAction::kMatch;
  ReferenceTest reference = ReferenceTest::kNone;
  PartyTest party = PartyTest::kNotDifferent;
  AmountTest amount = AmountTest::kEqual;
  // In units of 10^-kSettingExponent. An amount is within the tolerance if it is within either.
  int64_t tolerance = 0;
  int64_t tolerance_percent = 0;
  int days = kDefaultRuleDays;
  // One record of the statement for several of ours, and several of the statement for one of ours.
  bool one_to_many = false;
  bool many_to_one = false;
  RuleFilter only;

  bool FindsQuotes() const { return reference == ReferenceTest::kNormalised || reference == ReferenceTest::kInText; }
  bool NeedsEqualAmounts() const { return amount == AmountTest::kEqual && tolerance == 0 && tolerance_percent == 0; }
  bool AmountsFit(int64_t theirs_minor, int64_t ours_minor, Currency currency) const;
};

// In the order in which they run.
struct RuleSet {
  std::vector<Rule> rules;
};

std::vector<Rule> DefaultRulesOfBank();
std::vector<Rule> DefaultRulesOfPaymentChannel(int lookback_days);

// What reports call the matches that no configured rule made.
inline constexpr std::string_view kKeyRuleName = "key";
inline constexpr std::string_view kHandRuleName = "by hand";
inline constexpr std::string_view kPayoutRuleName = "payout";

}  // namespace reckon
