#include "domain/rules/rule.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstdlib>

#include "domain/errors.h"
#include "domain/rounding.h"
#include "domain/rules/passes.h"

namespace reckon {
namespace {

// Raised whenever the same rules could match the same records otherwise.
constexpr int kPassesVersion = 2;

std::string Describe(const RuleFilter& only) {
  const auto pattern = [](const std::optional<TextPattern>& given) {
    return given ? fmt::format("{}:{}", given->text().size(), given->text()) : "-";
  };
  return fmt::format("{} {} {} {} {} {} {} {}", Name(only.side), only.kinds.to_ullong(),
                     only.currency.value_or(Currency()).code(), only.min_amount.value_or(-1),
                     only.max_amount.value_or(-1), pattern(only.party), pattern(only.text), pattern(only.reference));
}

}  // namespace

TextPattern::TextPattern(const std::string& pattern) {
  RE2::Options options(RE2::Quiet);
  options.set_case_sensitive(false);
  compiled_ = std::make_shared<RE2>(pattern, options);
  if (!compiled_->ok()) throw UsageError(compiled_->error());
  if (IsIn("")) throw UsageError("it would fit a record that has no such text at all");
}

bool TextPattern::IsIn(std::string_view text) const { return RE2::PartialMatch(text, *compiled_); }

const std::string& TextPattern::text() const { return compiled_->pattern(); }

KindSet KindsOfMoneyIn() {
  KindSet kinds;
  for (size_t kind = 0; kind < kinds.size(); ++kind) kinds[kind] = DirectionOf(static_cast<Kind>(kind)) > 0;
  return kinds;
}

bool RuleFilter::Admits(const RecordView& record) const {
  if (record.side != side) return true;
  const int64_t amount = std::abs(record.amount_minor);
  return kinds[static_cast<size_t>(record.kind)] && (!currency || *currency == record.currency) &&
         (!min_amount || amount >= SettingInMinorUnits(*min_amount, record.currency)) &&
         (!max_amount || amount <= SettingInMinorUnits(*max_amount, record.currency)) &&
         (!party || party->IsIn(record.party)) && (!text || text->IsIn(record.text)) &&
         (!reference || reference->IsIn(record.merchant_ref) || reference->IsIn(record.channel_ref));
}

bool Rule::AmountsFit(int64_t theirs_minor, int64_t ours_minor, Currency currency) const {
  if (amount == AmountTest::kAny || theirs_minor == ours_minor) return true;
  if (NeedsEqualAmounts()) return false;
  const int64_t gap = std::abs(CheckedAdd(theirs_minor, -ours_minor));
  return gap <= SettingInMinorUnits(tolerance, currency) ||
         gap <= PercentOf(std::abs(ours_minor), tolerance_percent, Rounding::kDown);
}

RuleReach ReachOf(const MatchRules& rules) {
  RuleReach reach;
  if (!rules.passes) return reach;
  bool by_more = false;
  for (const Rule& rule : rules.passes->rules) {
    if (rule.action == RuleAction::kSuggest) continue;
    reach.any = true;
    by_more |= rule.reference != ReferenceTest::kOther;
    if (rule.action == RuleAction::kMatch) reach.days = std::max(reach.days, rule.days);
  }
  reach.only_by_other_reference = reach.any && !by_more;
  return reach;
}

std::string DescribePasses(const MatchRules& rules) {
  if (!ReachOf(rules).any) return {};
  std::string text = fmt::format("passes {} {}", kPassesVersion, rules.payers_choose_references);
  for (const Rule& r : rules.passes->rules) {
    if (r.action == RuleAction::kSuggest) continue;
    text += fmt::format("|{}: {} {} {} {} {} {} {} {} {} {}", r.name, Name(r.action), Name(r.reference), Name(r.party),
                        Name(r.amount), r.tolerance, r.tolerance_percent, r.days, r.one_to_many, r.many_to_one,
                        Describe(r.only));
  }
  return text;
}

}  // namespace reckon
