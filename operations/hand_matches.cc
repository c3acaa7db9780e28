#include "operations/hand_matches.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <cstdlib>

#include "operations/journals.h"
#include "operations/taking_back.h"
#include "store/manual_matches.h"

namespace reckon::operations {

std::vector<int64_t> ParseIds(std::string_view what, const std::string& list) {
  const std::vector<std::string> items = absl::StrSplit(list, ',');
  return Pluck(items, [&](const std::string& digits) {
    int64_t id = 0;
    if (!absl::SimpleAtoi(digits, &id) || id < 1)
      throw UsageError(fmt::format("{} must be ids of differences with commas between them, as 7,9", what));
    return id;
  });
}

void RequireMatchableIds(const std::vector<int64_t>& ids) {
  if (ids.size() > kMostInHandMatch)
    throw UsageError(fmt::format("a match takes at most {} differences", kMostInHandMatch));
  if (Distinct(ids).size() != ids.size()) throw DiffConflict("a match names each difference once");
}

void RequireOpenForMatch(store::Connection& db, std::span<const Difference> members) {
  for (const Difference& member : members) {
    if (NextStatus(member.status, DiffEvent::kSettleByHand)) continue;
    const bool can_reopen = IsOneSided(member.finding) && !ObjectionToReopening(db, member);
    throw DiffConflict(fmt::format("difference {} is {}, so it cannot be matched{}", member.id, Name(member.status),
                                   can_reopen ? "; reopen it first, with the action `reopen`" : ""));
  }
}

std::string DescribeRemainder(const MatchSums& sums) {
  const int64_t remainder = sums.RemainderMinor();
  return fmt::format("{} {}", FormatMoney(std::abs(remainder), sums.currency),
                     remainder > 0 ? "in your favour" : "at your cost");
}

void RequireRemainderIsNamed(const MatchSums& sums, const std::optional<std::string>& named) {
  const int exponent = sums.currency.exponent();
  const int64_t size = std::abs(sums.RemainderMinor());
  if (ParseDecimal(named.value_or("0"), exponent) == size) return;
  if (size == 0) throw DiffConflict("the two sides come to the same, so there is nothing to write off");
  throw DiffConflict(fmt::format(
      "the statement has {} and your records {}, which leaves {}; to match them all the same, name {} as the amount to "
      "write off (--write-off, or write_off in the API)",
      FormatMoney(sums.channel_minor, sums.currency), FormatMoney(sums.internal_minor, sums.currency),
      DescribeRemainder(sums), FormatDecimal(size, exponent)));
}

void StoreMatch(Resources& resources, store::Connection& db, const store::Channel& channel, const Caller& caller,
                std::span<const Difference> members, const std::string& reason) {
  store::HandMatch match{.members = Distinct(Pluck(members, &Difference::id)),
                         .remainder_minor = SumUpMatch(members).RemainderMinor()};
  Difference bearer = BearerOfRemainder(members);
  if (match.remainder_minor != 0) match.bearer_id = bearer.id;
  store::AddManualMatch(db, channel, match);
  if (!match.bearer_id) return;
  bearer.finding = RemainderAsFinding(bearer.finding, match.remainder_minor);
  ProposeCorrection(resources, db, channel, caller, bearer, "the remainder of a match by hand: " + reason);
}

std::optional<ShownMatch> MatchOf(Resources& resources, const Caller& caller, int64_t id) {
  const auto match = store::StandingMatchOf(*resources.pool().Get(), id);
  if (!match) return std::nullopt;
  ShownMatch shown{LoadDifferences(resources, caller, match->members)};
  if (shown.members.size() == match->members.size())
    shown.sums = SumUpMatch(Pluck(shown.members, &ListedDifference::difference));
  return shown;
}

PossibleMatch TryMatch(Resources& resources, const Caller& caller, const std::vector<int64_t>& ids) {
  RequireMatchableIds(ids);
  auto members = LoadDifferences(resources, caller, ids);
  const auto found = Pluck(members, [](const ListedDifference& member) { return member.difference.id; });
  if (found != ids) throw UnknownDifference(*std::ranges::mismatch(ids, found).in1);
  for (const ListedDifference& member : members) {
    if (member.channel != members.front().channel) throw DiffConflict("differences of two channels cannot be matched");
  }
  const auto differences = Pluck(members, &ListedDifference::difference);
  RequireOpenForMatch(*resources.pool().Get(), differences);
  return {std::move(members), SumUpMatch(differences),
          WouldNeedApproval(resources, caller, Decision::kMatch, differences)};
}

}  // namespace reckon::operations
