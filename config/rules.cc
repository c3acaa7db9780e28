#include "config/rules.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "config/money_readers.h"
#include "config/readers.h"
#include "domain/rules/rule.h"
#include "domain/rules/slip.h"

namespace reckon {
namespace {

constexpr size_t kLongestName = 48;
constexpr int kMostDays = 400;

std::vector<Rule> DefaultRulesOf(const MatchRules& rules) {
  return rules.payers_choose_references ? DefaultRulesOfBank() : DefaultRulesOfPaymentChannel(rules.lookback_days);
}

// At once, since a misspelt setting makes the others look wrong.
void RefuseUnknownSettings(const Section& section) {
  constexpr auto kSettings =
      Names("name", "enabled", "action", "reference", "party", "amount", "tolerance", "tolerance_percent", "within",
            "one_to_many", "many_to_one", "side", "kind", "currency", "min_amount", "max_amount", "party_pattern",
            "text_pattern", "reference_pattern");
  for (const std::string& key : section.Keys()) {
    if (std::ranges::count(kSettings, key) == 0) section.Refuse(key, "is not a known setting");
  }
}

// It would run beside the default that it was meant to change.
void RefuseMisspeltDefault(const Section& section, const std::string& name, const std::vector<Rule>& defaults) {
  if (section.Has("reference") || section.Has("party") || section.Choice<RuleAction>("action") == RuleAction::kSetAside)
    return;
  const std::string lower = absl::AsciiStrToLower(name);
  for (const Rule& standard : defaults) {
    if (lower == standard.name || rules::SlipBetween(lower, standard.name))
      section.Refuse("name", fmt::format(R"(is not that of a default rule; is "{}" meant?)", standard.name));
  }
}

std::string ReadName(const Section& section) {
  std::string name = section.Required("name", section.Text("name"));
  const auto plain = [](char c) { return !absl::ascii_iscntrl(c); };
  if (name.empty() || name.size() > kLongestName || name != absl::StripAsciiWhitespace(name) ||
      !std::ranges::all_of(name, plain)) {
    section.Refuse("name",
                   fmt::format("must be one line of at most {} bytes, with no space at its ends", kLongestName));
  }
  const std::string lower = absl::AsciiStrToLower(name);
  if (lower == kKeyRuleName || lower == kHandRuleName || lower == kPayoutRuleName)
    section.Refuse("name", fmt::format("cannot be \"{}\", which is what reports call Reckon's own matches", name));
  return name;
}

void ReadPattern(const Section& section, std::string_view key, std::optional<TextPattern>& pattern) {
  if (const auto text = section.Text(key)) Checking(section, key, [&] { pattern.emplace(*text); });
}

void ReadFilter(const Section& section, RuleFilter& only) {
  Set(only.side, section.Choice<Side>("side"));
  if (const auto kinds = section.Texts("kind")) {
    if (kinds->empty()) section.Refuse("kind", "must name at least one kind");
    only.kinds.reset();
    for (const std::string& kind : *kinds) only.kinds.set(static_cast<size_t>(section.Word<Kind>("kind", kind)));
  }
  if (const auto code = section.Text("currency")) {
    only.currency = Currency::Find(*code);
    if (!only.currency) section.Refuse("currency", "is not an ISO 4217 currency");
  }
  only.min_amount = ReadAmount(section, "min_amount");
  only.max_amount = ReadAmount(section, "max_amount");
  if (only.max_amount && only.max_amount < only.min_amount) section.Refuse("max_amount", "is below min_amount");
  ReadPattern(section, "party_pattern", only.party);
  ReadPattern(section, "text_pattern", only.text);
  ReadPattern(section, "reference_pattern", only.reference);
}

bool FitsNearlyAnything(const TextPattern& pattern) {
  constexpr auto kUnrelated = Names("Anna Weber", "QUILL & FOX LTD", "Okt 7/35 Bjørn", "INV-2026-0418", "x9_k3",
                                    "pedido 5590, muchas gracias", "84120937", "Zahlung vom 3.8.");
  const auto fitting = std::ranges::count_if(kUnrelated, [&](std::string_view text) { return pattern.IsIn(text); });
  return static_cast<size_t>(fitting) * 2 >= kUnrelated.size();
}

void CheckSettingAside(const Section& section, const RuleFilter& only) {
  for (const auto key : Names("reference", "party", "amount", "tolerance", "tolerance_percent", "within", "one_to_many",
                              "many_to_one")) {
    if (!section.Has(key)) continue;
    section.Refuse(key,
                   "compares two records, and this rule sets one aside; choose it with party_pattern, text_pattern, "
                   "reference_pattern, min_amount or max_amount");
  }
  if (section.Has("kind") && !only.kinds[static_cast<size_t>(Kind::kPayment)]) return;
  const auto narrows = [](const std::optional<TextPattern>& pattern) {
    return pattern && !FitsNearlyAnything(*pattern);
  };
  if (narrows(only.party) || narrows(only.text) || narrows(only.reference)) return;
  for (const auto key : Names("party_pattern", "text_pattern", "reference_pattern")) {
    if (section.Has(key)) section.Refuse(key, "fits nearly any text, so nearly any record would be set aside");
  }
  section.Refuse("action",
                 "needs party_pattern, text_pattern, reference_pattern or a kind other than PAYMENT, "
                 "or lost orders would be set aside too");
}

void ReadTests(const Section& section, Rule& rule) {
  Set(rule.reference, section.Choice<ReferenceTest>("reference"));
  Set(rule.party, section.Choice<PartyTest>("party"));
  const auto tolerance = ReadAmount(section, "tolerance");
  const auto percent = ReadPercent(section, "tolerance_percent");
  if (tolerance || percent || section.Has("amount")) {
    rule.amount = section.Choice<AmountTest>("amount").value_or(AmountTest::kEqual);
    rule.tolerance = tolerance.value_or(0);
    rule.tolerance_percent = percent.value_or(0);
    if (rule.amount == AmountTest::kAny && (tolerance || percent))
      section.Refuse("amount", R"(cannot be "any" beside a tolerance)");
  }
  if (const auto within = section.Length("within")) {
    if (*within > std::chrono::days(kMostDays) || *within % std::chrono::days(1) != Duration(0))
      section.Refuse("within", fmt::format(R"(must be whole days, from "0d" to "{}d")", kMostDays));
    rule.days = static_cast<int>(*within / std::chrono::days(1));
  }
  Set(rule.one_to_many, section.Flag("one_to_many"));
  Set(rule.many_to_one, section.Flag("many_to_one"));
}

void CheckTests(const Section& section, const Rule& rule) {
  const bool mistyped = rule.reference == ReferenceTest::kMistyped;
  if (rule.reference != ReferenceTest::kNone && !mistyped) return;
  const bool several = rule.one_to_many || rule.many_to_one;
  if (mistyped && several)
    section.Refuse(rule.one_to_many ? "one_to_many" : "many_to_one", "cannot go with a mistyped reference");
  if (rule.party != PartyTest::kSame) {
    if (rule.action == RuleAction::kMatch) {
      section.Refuse("party", R"(must be "same" in a rule that matches without a sure reference, since equal amounts )"
                              R"(would hide a lost order; or give action = "suggest")");
    }
    if (several || !rule.NeedsEqualAmounts())
      section.Refuse("party", R"(must be "same" unless the rule has a sure reference, or is for two equal amounts)");
  }
  if (rule.action == RuleAction::kMatch && rule.amount == AmountTest::kAny)
    section.Refuse("amount", R"(cannot be "any" in a rule that matches without a sure reference)");
}

void ReadRule(const Section& section, Rule& rule) {
  Set(rule.action, section.Choice<RuleAction>("action"));
  ReadFilter(section, rule.only);
  if (rule.action == RuleAction::kSetAside) {
    rule.reference = ReferenceTest::kNone;
    // A customer's text may hold any word, so money in is set aside only where its kind is named.
    if (!section.Has("kind")) rule.only.kinds = ~KindsOfMoneyIn();
    return CheckSettingAside(section, rule.only);
  }
  ReadTests(section, rule);
  CheckTests(section, rule);
}

}  // namespace

void SetDefaultPasses(MatchRules& rules) { rules.passes = std::make_shared<RuleSet>(RuleSet{DefaultRulesOf(rules)}); }

void ReadPasses(const Section& channel, MatchRules& rules) {
  const bool with_defaults = channel.Flag("default_rules").value_or(true);
  std::vector<Rule> defaults = DefaultRulesOf(rules);
  std::vector<Rule> listed;
  std::set<std::string> names;
  std::set<std::string> disabled;
  for (const Section& section : channel.Tables("rules")) {
    RefuseUnknownSettings(section);
    const std::string name = ReadName(section);
    if (!names.insert(name).second) section.Refuse("name", "is that of an earlier rule");
    const auto standard = std::ranges::find(defaults, name, &Rule::name);
    const bool is_default = standard != defaults.end();
    const bool enabled = section.Flag("enabled").value_or(true);
    if (!is_default) RefuseMisspeltDefault(section, name, defaults);
    if (!is_default && section.Keys().size() == (section.Has("enabled") ? 2 : 1))
      section.Refuse("name", "is not that of a default rule of this channel, and the rule has no settings");
    if (!enabled) disabled.insert(name);
    ReadRule(section,
             is_default && with_defaults ? *standard : listed.emplace_back(is_default ? *standard : Rule{name}));
  }
  if (with_defaults) std::ranges::move(defaults, std::back_inserter(listed));
  std::erase_if(listed, [&](const Rule& rule) { return disabled.contains(rule.name); });
  rules.passes = listed.empty() ? nullptr : std::make_shared<RuleSet>(RuleSet{std::move(listed)});
}

}  // namespace reckon
