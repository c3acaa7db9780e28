#pragma once

#include "domain/difference.h"
#include "operations/approvals.h"

namespace reckon::operations {

// The first four ask the payment service, and are in the order of RepairAction.
enum class Decision : uint8_t {
  kRecordPayment,
  kConfirmSuccess,
  kReleaseFunds,
  kRefund,
  kMatch,
  kIgnore,
  kFixed,
  kTicket
};
constexpr auto NamesOf(Decision) {
  return Names("record-payment", "confirm-success", "release-funds", "refund", "match", "ignore", "fixed", "ticket");
}
constexpr bool MovesMoney(Decision decision) { return decision <= Decision::kRefund; }

// A difference, and the version of it that the person saw.
struct Seen {
  int64_t id = 0;
  std::optional<int64_t> version;
};

struct Resolution {
  Seen difference;
  Decision decision = Decision::kIgnore;
  std::string reason;
  std::optional<std::string> ticket;
  // For a match: the difference of the other side.
  std::optional<Seen> other;
  // It is one of several write-offs that are over the limit together.
  bool over_limit_with_others = false;
};

// Stores a person's decision or, if it needs a second person, the request for that, which it returns.
// Throws StaleVersion if the difference has changed, and DiffConflict if it does not allow the decision.
std::optional<Approval> Resolve(Resources& resources, const Caller& caller, const Resolution& resolution);

// Whether closing all of these would write off more than the limit in some currency.
bool OverWriteOffLimit(Resources& resources, const Caller& caller, const std::vector<int64_t>& ids);

struct Choice {
  Decision decision = Decision::kIgnore;
  bool needs_approval = false;
};

// What can be decided about the difference now.
std::vector<Choice> ChoicesFor(Resources& resources, const Caller& caller, const store::Channel& channel,
                               const Difference& difference);

// Inside a transaction: locks a difference that the caller can see, at the version that they saw.
Difference LockAsSeen(store::Connection& db, const store::Channel& channel, const Caller& caller, Seen seen);
// Throws NotFound unless the caller can see the difference.
const store::Channel& ChannelOfDifference(Resources& resources, const Caller& caller, int64_t id);

extern const ApprovalKind kDecisionApproval;

}  // namespace reckon::operations
