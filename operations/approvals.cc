#include "operations/approvals.h"

#include <fmt/core.h>

#include "domain/invariant.h"
#include "operations/acceptances.h"
#include "operations/bulk_requests.h"
#include "operations/decisions.h"
#include "operations/journals.h"
#include "operations/payout_choices.h"
#include "operations/rebuild_approval.h"
#include "operations/signed_in.h"
#include "operations/undo.h"
#include "operations/upload_imports.h"

namespace reckon::operations {
namespace {

using store::Connection;

const ApprovalKind& KindOf(const Approval& approval) {
  for (const ApprovalKind* kind : {
           &kAcceptanceApproval,
           &kBulkApproval,
           &kDecisionApproval,
           &kJournalApproval,
           &kPayoutMatchApproval,
           &kRebuildApproval,
           &kUndoApproval,
           &kUploadApproval,
       }) {
    if (kind->name == approval.kind) return *kind;
  }
  throw BrokenInvariant(approval.kind + " is a kind of approval");
}

void RequireSignedIn(const Caller& caller) {
  if (!caller.signed_in) throw Unauthenticated(kProveWhoYouAre);
}

Approval Decide(Connection& db, const Caller& caller, const Approval& approval, ApprovalState state,
                std::string_view action, const std::string& reason) {
  const bool was_pending = store::EndPendingApproval(db, approval.id, state, caller.name, reason);
  Approval now = store::ReadApproval(db, *approval.channel, approval.id);
  if (now.state == ApprovalState::kStale)
    throw StaleVersion(fmt::format("what request {} is about has changed since it was made", now.id));
  if (!was_pending) throw DiffConflict(fmt::format("request {} is already {}", now.id, Name(now.state)));
  store::Audit(db, now.channel->id, caller.name, action,
               fmt::format("request {} ({}, digest {}){}{}", now.id, now.summary, now.Digest(),
                           reason.empty() ? "" : ": ", reason));
  return now;
}

}  // namespace

Approval RequestApproval(Connection& db, const Caller& caller, const ApprovalRequest& request) {
  RequireSignedIn(caller);
  caller.Require(Role::kOperator);
  Approval approval = store::InsertApproval(db, request, caller.name);
  store::Audit(
      db, request.channel->id, caller.name, "request_approval",
      fmt::format("request {} ({}, digest {}): {}", approval.id, request.summary, approval.Digest(), request.reason));
  return approval;
}

std::vector<Approval> FindApprovals(Resources& resources, Connection& db, const Caller& caller,
                                    const store::ApprovalFilter& filter) {
  auto found = store::FindApprovals(db, VisibilityOf(resources, caller), caller.name, filter);
  std::erase_if(found, [&](const Approval& approval) {
    const auto is_visible = KindOf(approval).is_visible;
    return is_visible != nullptr && !is_visible(resources, caller, approval);
  });
  for (Approval& approval : found) {
    if (approval.state != ApprovalState::kPending || KindOf(approval).stands(resources, db, approval)) continue;
    store::EndPendingApproval(db, approval.id, ApprovalState::kStale, std::nullopt, "what it is about has changed");
    approval = store::ReadApproval(db, *approval.channel, approval.id);
  }
  std::erase_if(found, [&](const Approval& approval) { return filter.state && approval.state != filter.state; });
  return found;
}

Approval GetApproval(Resources& resources, const Caller& caller, int64_t id) {
  auto found = FindApprovals(resources, *resources.pool().Get(), caller, {.id = id});
  if (found.empty()) throw NotFound(fmt::format("there is no request {}", id));
  return std::move(found.front());
}

bool MayApprove(const Caller& caller, const Approval& approval) {
  return approval.state == ApprovalState::kPending && caller.role >= Role::kReviewer &&
         caller.name != approval.requested_by;
}

Approval Approve(Resources& resources, const Runs& runs, const Caller& caller, int64_t id, const std::string& digest,
                 const std::string& reason) {
  RequireSignedIn(caller);
  caller.Require(Role::kReviewer);
  if (!reason.empty()) RequireText("a reason", reason);
  const Approval request = GetApproval(resources, caller, id);
  if (request.requested_by == caller.name) throw Forbidden("a request must be approved by another person");
  if (digest != request.Digest()) throw DiffConflict(fmt::format("that is not the digest of request {}", id));

  const ApprovalKind& kind = KindOf(request);
  const auto db = resources.pool().Get();
  std::optional<store::NamedLock> lock;
  if (const auto name = kind.lock_name != nullptr ? kind.lock_name(resources, request) : std::nullopt)
    lock.emplace(*db, *name);
  Approval approved;
  store::Transact(*db, [&] {
    approved = Decide(*db, caller, request, ApprovalState::kApproved, "approve", reason);
    if (kind.carry_out != nullptr) kind.carry_out(resources, *db, approved);
    if (kind.carry_out_apart != nullptr) kind.carry_out_apart(resources, runs, approved);
  });
  lock.reset();
  if (kind.follow_up != nullptr) kind.follow_up(resources, runs, approved);
  return approved;
}

Approval Reject(Resources& resources, const Caller& caller, int64_t id, const std::string& reason) {
  RequireActor(caller.name);
  RequireText("a reason", reason);
  const Approval request = GetApproval(resources, caller, id);
  const bool own = request.requested_by == caller.name;
  caller.Require(own ? Role::kOperator : Role::kReviewer);
  const auto db = resources.pool().Get();
  Approval closed;
  store::Transact(*db, [&] {
    closed = Decide(*db, caller, request, own ? ApprovalState::kWithdrawn : ApprovalState::kRejected,
                    own ? "withdraw" : "reject", reason);
  });
  return closed;
}

}  // namespace reckon::operations
