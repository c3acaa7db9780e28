#include "operations/taking_back.h"

#include <fmt/core.h>

#include "store/batches.h"
#include "store/closes.h"
#include "store/differences.h"
#include "store/manual_matches.h"
#include "store/sealed_days.h"
#include "store/taking_back.h"

namespace reckon::operations {
namespace {

void Unmatch(store::Connection& db, const store::Channel& channel, const Caller& caller, const Resolution& resolution) {
  const Seen seen = resolution.difference;
  const auto match = store::StandingMatchOf(db, seen.id);
  const auto members =
      Pluck(match ? match->members : std::vector<int64_t>(), [&](int64_t id) { return store::LockDifference(db, id); });
  LockAsSeen(db, channel, caller, seen);
  if (!match) {
    throw DiffConflict(fmt::format(
        "difference {} is in no match by hand; if it was, that has lapsed or was taken back already", seen.id));
  }
  if (!std::ranges::all_of(members,
                           [&](const auto& d) { return caller.SeesTenant(d.finding.TenantOr(channel.tenant)); }))
    throw Forbidden("the match also has differences of tenants that you cannot see");
  store::TakeBackManualMatch(db, channel, *match, members, resolution.reason, caller.name);
}

void Reopen(store::Connection& db, const store::Channel& channel, const Caller& caller, const Resolution& resolution) {
  const Difference difference = LockAsSeen(db, channel, caller, resolution.difference);
  if (const auto objection = ObjectionToReopening(db, difference))
    throw DiffConflict(fmt::format("difference {} cannot be reopened: {}", difference.id, *objection));
  const auto booked = difference.status == DiffStatus::kIgnored ? std::optional(difference.id) : std::nullopt;
  store::OpenAgain(db, channel, std::span(&difference, 1), booked, "it was reopened", resolution.reason, caller.name);
}

}  // namespace

std::optional<std::string> ObjectionToReopening(store::Connection& db, const Difference& difference) {
  if (IsOpen(difference.status)) return "it is open";
  if (store::StandingMatchOf(db, difference.id)) return "it is in a match by hand, which `unmatch` takes back";
  if (!difference.closed_by_person || store::WasClosedByRefund(db, difference.id) ||
      !store::FindManualMatches(db, std::span(&difference.id, 1)).empty())
    return "no person closed it with `ignore` or `fixed`";
  // Of other differences, what is stored does not tell whether they still hold.
  if (difference.finding.run_type != RunType::kMatching || difference.finding.type == DiffType::kRepairEvidenceGone)
    return fmt::format("a {} is not a difference between a statement and your records", Name(difference.finding.type));
  if (const int64_t latest = store::LatestDifferenceOfGroup(db, difference.group_id); latest != difference.id)
    return fmt::format("its records have changed, and difference {} has taken its place", latest);
  if (!store::GroupDiffers(db, difference.group_id)) return "its records no longer differ";
  return std::nullopt;
}

void TakeDecisionBack(Resources& resources, const store::Channel& channel, const Caller& caller,
                      const Resolution& resolution) {
  const auto db = resources.pool().Get();
  store::Transact(*db, [&] {
    // Under these locks no day is sealed or closed, and no decision ends.
    store::HoldSealedDays(*db);
    store::LockChannel(*db, channel);
    (resolution.decision == Decision::kUnmatch ? Unmatch : Reopen)(*db, channel, caller, resolution);
  });
  store::RefreshBatchStates(*db, channel);
}

}  // namespace reckon::operations
