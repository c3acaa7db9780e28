#include "domain/hand_match.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "domain/one_sided.h"
#include "domain/rules/rule.h"

namespace reckon {
namespace {

MatchSums SumsOf(std::span<const Difference> members) {
  MatchSums sums{.currency = members.front().finding.lead().currency};
  std::map<Side, int64_t> at_risk_minor;
  for (const Difference& member : members) {
    const Record& record = member.finding.lead();
    int64_t& sum = record.side == Side::kChannel ? sums.channel_minor : sums.internal_minor;
    sum = CheckedAdd(sum, record.signed_amount_minor());
    at_risk_minor[record.side] = CheckedAdd(at_risk_minor[record.side], std::abs(record.amount_minor));
  }
  sums.at_risk_minor = std::max(at_risk_minor[Side::kChannel], at_risk_minor[Side::kInternal]);
  return sums;
}

}  // namespace

bool IsOneSided(const Finding& finding) {
  return IsOnStatementOnly(finding.type) || finding.type == DiffType::kInternalOnly;
}

std::optional<std::string> ObjectionToMatch(std::span<const Difference> members) {
  const Record& first = members.front().finding.lead();
  for (const Difference& member : members) {
    if (!IsOneSided(member.finding)) {
      const bool by_rule = !member.finding.rule.empty() && member.finding.rule != kKeyRuleName;
      return fmt::format("a match takes only CHANNEL_ONLY and INTERNAL_ONLY differences, and {} is {}{}", member.id,
                         Name(member.finding.type),
                         by_rule ? "; a rule matched its records, so part them first with `reckon matches break`" : "");
    }
    if (const Currency currency = member.finding.lead().currency; currency != first.currency) {
      return fmt::format("a match takes one currency, and difference {} is in {}, not {}", member.id, currency.code(),
                         first.currency.code());
    }
  }
  const MatchSums sums = SumsOf(members);
  const auto is_on_first_side = [&](const Difference& member) { return member.finding.lead().side == first.side; };
  if (std::ranges::all_of(members, is_on_first_side) && sums.RemainderMinor() != 0) {
    return fmt::format(
        "a match takes at least one CHANNEL_ONLY and one INTERNAL_ONLY difference, or differences of one side that "
        "sum to zero; these sum to {}",
        FormatMoney(CheckedAdd(sums.channel_minor, sums.internal_minor), sums.currency));
  }
  if (const auto [less, more] = std::minmax(sums.channel_minor, sums.internal_minor); less < 0 && more > 0) {
    return fmt::format("money in cannot be matched with money out: the statement has {}, and your records {}",
                       FormatMoney(sums.channel_minor, sums.currency), FormatMoney(sums.internal_minor, sums.currency));
  }
  return std::nullopt;
}

MatchSums SumUpMatch(std::span<const Difference> members) {
  if (const auto objection = ObjectionToMatch(members)) throw DiffConflict(*objection);
  return SumsOf(members);
}

const Difference& BearerOfRemainder(std::span<const Difference> members) {
  return *std::ranges::min_element(members, {},
                                   [](const Difference& d) { return std::pair(d.finding.lead().side, d.id); });
}

Finding RemainderAsFinding(const Finding& bearer, int64_t remainder_minor) {
  Record record = bearer.lead();
  // A surplus is taken to be in the settlement currency, and a remainder is in that of the amounts.
  record.settlement_currency.reset();
  return {.type = DiffType::kAmountMismatch,
          .date = bearer.date,
          .channel = std::move(record),
          .surplus_minor = remainder_minor};
}

DiffChange TakeBack(Difference member, std::span<const ReconDate> days, std::string reason, std::string_view actor) {
  if (!days.empty() && std::ranges::count(days, member.finding.date) == 0) member.finding.date = std::ranges::min(days);
  return Advance(std::move(member), DiffEvent::kTakeBack, std::move(reason), actor);
}

}  // namespace reckon
