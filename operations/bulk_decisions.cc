#include "operations/bulk_decisions.h"

#include <fmt/core.h>

#include <set>

#include "domain/sums.h"
#include "operations/bulk_applying.h"
#include "operations/bulk_doubts.h"
#include "operations/bulk_requests.h"
#include "operations/runs.h"
#include "operations/write_offs.h"
#include "store/differences.h"

namespace reckon::operations {
namespace {

using store::Connection;

enum class Locking : uint8_t { kNone, kUntilCommit };

// The members of a bulk decision on one channel, before it is stored.
struct Draft {
  const store::Channel* channel = nullptr;
  std::vector<store::BulkMember> members;
  Amounts total_minor;
  std::set<std::string> tenants;
  std::map<MemberOutcome, int64_t> left_out;

  void Add(const Difference& difference, Decision decision) {
    members.push_back({difference.id, difference.finding.fingerprint});
    tenants.emplace(difference.finding.TenantOr(channel->tenant));
    AddTo(total_minor, MoneyOf(decision, difference.finding));
  }
};

void RequireBulkAction(Decision decision) {
  if (!MovesMoney(decision) && !WritesOff(decision) && decision != Decision::kTicket)
    throw UsageError(fmt::format("{} takes one difference at a time", Name(decision)));
}

void RequireMayDecide(const Caller& caller, const Resolution& resolution) {
  caller.Require(Role::kOperator);
  RequireActor(caller.name);
  RequireBulkAction(resolution.decision);
  Validate(resolution);
}

std::optional<BulkObstacle> ObstacleToJoining(const ListedDifference& listed, Decision decision,
                                              const RepairsByGroup& repairs, const Doubts& doubts) {
  if (auto obstacle = ObstacleTo(decision, listed.difference, repairs)) return obstacle;
  if (doubts.contains(listed.difference.id)) return doubts.at(listed.difference.id);
  if (!listed.awaits_approval || decision == Decision::kTicket) return std::nullopt;
  return BulkObstacle{
      MemberOutcome::kAwaitsApproval,
      fmt::format("difference {} awaits approval of a request; withdraw or reject that first", listed.difference.id)};
}

// In order of id, and without those that are not visible.
void ForEachCandidate(Connection& db, const store::Visibility& visible, const std::vector<int64_t>& ids,
                      Decision decision, const Doubts& doubts, Locking locking,
                      const std::function<void(const ListedDifference&, const std::optional<BulkObstacle>&)>& visit) {
  InSlices(Distinct(ids), [&](auto slice) {
    if (locking == Locking::kUntilCommit) store::LockDifferences(db, slice);
    const auto candidates = store::LoadDifferences(db, visible, slice);
    const RepairsByGroup repairs(db,
                                 Pluck(candidates, [](const ListedDifference& c) { return c.difference.group_id; }));
    for (const ListedDifference& listed : candidates)
      visit(listed, ObstacleToJoining(listed, decision, repairs, doubts));
  });
}

// A request that has become stale holds no difference back.
void MarkStaleRequests(Resources& resources) { RetireStaleRequests(resources, *resources.pool().Get()); }

struct Candidates {
  store::Visibility visible;
  Selected selected;
  Doubts doubts;
};

Candidates FindCandidates(Resources& resources, const Caller& caller, Selection selection, Decision decision) {
  if (!selection.filter.channel) throw UsageError("a decision about many differences needs their channel");
  const store::Visibility visible = VisibilityOf(resources, caller, selection.filter.channel);
  RequirePaymentService(resources.config(), *visible.channels.front(), decision);
  if (selection.filter.statuses.empty()) selection.filter.statuses = store::OpenStatuses();
  MarkStaleRequests(resources);
  Selected selected = Select(resources, caller, selection);
  Doubts doubts = FindDoubts(resources, *resources.pool().Get(), *visible.channels.front(), decision, selected.ids);
  return {visible, std::move(selected), std::move(doubts)};
}

Doubts FindDoubtsAmongChosen(Resources& resources, Connection& db, const store::Visibility& visible,
                             const std::vector<Seen>& chosen, Decision decision) {
  std::map<const store::Channel*, std::vector<int64_t>> ids_by_channel;
  for (const ListedDifference& listed : store::LoadDifferences(db, visible, Pluck(chosen, &Seen::id)))
    ids_by_channel[listed.channel].push_back(listed.difference.id);
  Doubts doubts;
  for (const auto& [channel, ids] : ids_by_channel) doubts.merge(FindDoubts(resources, db, *channel, decision, ids));
  return doubts;
}

Draft MakeDraft(Connection& db, const Candidates& candidates, Decision decision, Locking locking) {
  Draft draft{.channel = candidates.visible.channels.front()};
  ForEachCandidate(db, candidates.visible, candidates.selected.ids, decision, candidates.doubts, locking,
                   [&](const ListedDifference& listed, const std::optional<BulkObstacle>& obstacle) {
                     if (!obstacle) return draft.Add(listed.difference, decision);
                     ++draft.left_out[obstacle->outcome];
                   });
  return draft;
}

void RequireAsSeen(const Draft& draft, const SeenMembers& seen) {
  if (draft.members.empty() && draft.left_out.empty()) throw NotFound("no difference passes these filters");
  if ((seen.count && *seen.count != std::ssize(draft.members)) ||
      (seen.digest && *seen.digest != store::DigestOf(draft.members))) {
    throw StaleVersion(fmt::format("these are no longer the differences that you saw: there are now {}",
                                   DescribeMembers(std::ssize(draft.members), draft.total_minor)));
  }
  if (draft.members.empty())
    throw DiffConflict(fmt::format("none of these can be decided so: {}", DescribeOutcomes(draft.left_out)));
}

// Inside the transaction that has locked their members.
std::vector<BulkDecision> StoreDrafts(Resources& resources, Connection& db, const Caller& caller,
                                      std::span<const Draft> drafts, const Resolution& resolution,
                                      const Selected& selected) {
  Amounts together_minor;
  for (const Draft& draft : drafts) AddTo(together_minor, draft.total_minor);
  const bool alone = WritesOff(resolution.decision) ? TryWriteOffAlone(resources.config(), db, caller, together_minor)
                                                    : !MovesMoney(resolution.decision);
  return Pluck(drafts, [&](const Draft& draft) {
    return StoreBulkDecision(
        db, caller,
        {.channel = draft.channel,
         .tenant = draft.tenants.size() == 1 ? std::optional(*draft.tenants.begin()) : std::nullopt,
         .action = std::string(Name(resolution.decision)),
         .reason = resolution.reason,
         .ticket = resolution.ticket,
         .selection = selected.words,
         .selection_parts = selected.parts,
         .total_minor = draft.total_minor,
         .allowed_alone = alone},
        draft.members);
  });
}

}  // namespace

BulkPreview PreviewBulkDecision(Resources& resources, const Caller& caller, const Selection& selection,
                                Decision decision) {
  RequireBulkAction(decision);
  const Candidates candidates = FindCandidates(resources, caller, selection, decision);
  const auto db = resources.pool().Get();
  const Draft draft = MakeDraft(*db, candidates, decision, Locking::kNone);
  return {.count = std::ssize(draft.members),
          .total_minor = draft.total_minor,
          .digest = store::DigestOf(draft.members),
          .needs_approval = WritesOff(decision) ? !MayWriteOffAlone(resources.config(), *db, caller, draft.total_minor)
                                                : MovesMoney(decision),
          .left_out = draft.left_out,
          .cause = candidates.selected.cause};
}

BulkOutcome DecideAll(Resources& resources, const Runs& runs, const Caller& caller, const Selection& selection,
                      const Resolution& resolution, const SeenMembers& seen) {
  RequireMayDecide(caller, resolution);
  const Candidates candidates = FindCandidates(resources, caller, selection, resolution.decision);
  const auto db = resources.pool().Get();
  BulkOutcome outcome;
  store::Transact(*db, [&] {
    const Draft draft = MakeDraft(*db, candidates, resolution.decision, Locking::kUntilCommit);
    RequireAsSeen(draft, seen);
    outcome = {StoreDrafts(resources, *db, caller, std::span(&draft, 1), resolution, candidates.selected).front(),
               draft.left_out};
  });
  if (outcome.bulk.allowed_alone) outcome.bulk = StartApplying(resources, runs, outcome.bulk);
  return outcome;
}

std::map<int64_t, ChosenOutcome> DecideChosen(Resources& resources, const Caller& caller,
                                              const std::vector<Seen>& chosen, const Resolution& resolution) {
  RequireMayDecide(caller, resolution);
  MarkStaleRequests(resources);
  const store::Visibility visible = VisibilityOf(resources, caller);
  const auto db = resources.pool().Get();
  const Doubts doubts = FindDoubtsAmongChosen(resources, *db, visible, chosen, resolution.decision);
  std::map<int64_t, ChosenOutcome> outcomes;
  std::vector<BulkDecision> bulks;
  store::Transact(*db, [&] {
    for (const Seen& seen : chosen) outcomes[seen.id].failure = std::make_exception_ptr(UnknownDifference(seen.id));
    std::map<int, Draft> drafts;
    const auto consider = [&](const ListedDifference& listed, const std::optional<BulkObstacle>& obstacle) {
      const int64_t id = listed.difference.id;
      try {
        RequirePaymentService(resources.config(), *listed.channel, resolution.decision);
        LockAsSeen(*db, *listed.channel, caller, *std::ranges::find(chosen, id, &Seen::id));
        if (obstacle) throw DiffConflict(obstacle->why);
      } catch (const PermanentFailure&) {
        outcomes[id].failure = std::current_exception();
        return;
      }
      outcomes[id].failure = nullptr;
      drafts.try_emplace(listed.channel->id, Draft{listed.channel})
          .first->second.Add(listed.difference, resolution.decision);
    };
    ForEachCandidate(*db, visible, Pluck(chosen, &Seen::id), resolution.decision, doubts, Locking::kUntilCommit,
                     consider);
    bulks = StoreDrafts(resources, *db, caller, Pluck(drafts, [](const auto& entry) { return entry.second; }),
                        resolution, {.words = "chosen one by one"});
    // The members are still locked, so none is skipped.
    for (BulkDecision& bulk : bulks) {
      while (bulk.State() == BulkState::kApplying) bulk = ApplyNextSlice(resources, *db, *bulk.channel, bulk.id);
    }
  });
  for (const BulkDecision& bulk : bulks) {
    if (!bulk.approval_id) continue;
    const Approval request = store::ReadApproval(*db, *bulk.channel, *bulk.approval_id);
    for (const store::BulkMember& member : store::MembersOf(*db, bulk.id)) outcomes[member.diff_id].request = request;
  }
  return outcomes;
}

BulkDecision GetBulkDecision(Resources& resources, const Caller& caller, int64_t id) {
  const store::Visibility visible = VisibilityOf(resources, caller);
  auto found = store::FindBulkDecisions(*resources.pool().Get(), visible, {caller.name, id});
  if (found.empty()) throw NotFound(fmt::format("there is no bulk decision {}", id));
  return std::move(found.front());
}

}  // namespace reckon::operations
