#include "engine/repairer.h"

#include <fmt/core.h>

#include "domain/invariant.h"
#include "engine/loaded_groups.h"
#include "engine/repair_draft.h"

namespace reckon::engine {
namespace {

constexpr int kQuickTries = 3;
constexpr Duration kFirstPause{200};
// With the pursuit's back-off, this is about half an hour.
constexpr int kMostUnansweredRounds = 11;

bool ByPerson(const Difference& difference) { return difference.status == DiffStatus::kManualRepairing; }

DiffChange StepAfterAnswer(const Difference& difference, const Repair& repair, const ServiceAnswer& answer) {
  const bool applied = answer.state == RepairState::kApplied;
  std::string reason = applied ? fmt::format("the payment service applied {} {}", Name(repair.action), repair.repair_no)
                               : fmt::format("the payment service refused {}: {}", Name(repair.action), answer.summary);
  const bool refund = repair.action == RepairAction::kRefund;
  DiffEvent event = !applied ? DiffEvent::kSendToPeople
                    : refund ? DiffEvent::kRefundApplied
                             : DiffEvent::kRepairApplied;
  // New evidence came while the outcome was unknown, so the repair may not be the end of it.
  if (applied &&
      !(Suits(repair.action, difference.finding) && ClaimOf(View(*difference.finding.channel)) == repair.claim)) {
    event = DiffEvent::kSendToPeople;
  }
  if (event == DiffEvent::kRefundApplied && !RefundSettles(difference.finding)) {
    event = DiffEvent::kSendToPeople;
    reason += difference.finding.run_type == RunType::kOrders
                  ? ", so this payment is refunded. The order was paid more than twice: when a day that is run shows "
                    "the refund, this difference closes, and one opens for the next payment"
                  : ", so this payment is refunded. The difference stays open for its other records, which still do "
                    "not add up";
  }
  // The merchant's records may have shown the repair before its answer was recorded.
  if (!NextStatus(difference.status, event)) event = DiffEvent::kAnnotate;
  return Advance(difference, event, reason);
}

}  // namespace

void Repairer::Attempt(Difference difference, RepairAction action) {
  if (const auto guard = GuardAgainst(*surroundings_.OpenStore(), difference)) {
    return GiveUp(std::move(difference), *guard, /*unanswered=*/false);
  }
  surroundings_.AwaitTurn();
  auto claimed = TryChange(*surroundings_.OpenStore(),
                           Advance(std::move(difference), DiffEvent::kClaim, std::string(Name(action))));
  if (!claimed) return;

  const ChannelAnswer answer = Ask(claimed->finding);
  surroundings_.OpenStore()->RecordChannelAnswer(claimed->id, answer);
  if (const auto objection = ObjectionTo(action, claimed->finding, answer)) {
    ++failed_;
    return GiveUp(*std::move(claimed), *objection, answer.kind == ChannelAnswer::Kind::kUnknown);
  }
  std::optional<Repair> repair;
  const auto decide = [&](const std::optional<std::string>& objection) {
    if (objection) return GiveUp(*claimed, *objection, /*unanswered=*/false);
    repair = StoreIntent(*claimed, action);
  };
  if (action == RepairAction::kRefund && settings_.guard_refund) {
    settings_.guard_refund(claimed->finding, decide);
  } else {
    decide(std::nullopt);
  }
  if (repair) Send(*repair);
}

std::optional<std::string> Repairer::GuardAgainst(RepairStore& store, const Difference& difference) const {
  if (ByPerson(difference)) return std::nullopt;
  if (auto tripped = settings_.guards->FailureBreaker(failed_, failed_ + applied_)) return tripped;
  const Record& billed = *difference.finding.channel;
  // An activity hears of a cancel only with its next heartbeat.
  if (store.RepairsAreForbidden(billed.date)) return "the day's run was cancelled";
  return store.ReadSpending(billed.date).ObjectionToOneMore(billed, *settings_.guards);
}

std::optional<std::string> Repairer::ObjectionToBooking(RepairStore& store, const Difference& difference) const {
  bookings_.CatchUp(store);
  if (!ByPerson(difference)) return bookings_.ObjectionToAutomation(difference.finding);
  auto objection = bookings_.ObjectionTo(difference.finding);
  if (!objection) return objection;
  // A person who was told of that record, and asks all the same, has decided that it is another payment.
  return store.HistoryHasReason(difference.id, *objection) ? std::nullopt : objection;
}

// Judges the finding's group again, on the records as they are now.
bool Repairer::VerdictStands(RepairStore& store, const Finding& finding) const {
  // Orders are judged just before each pass, and new evidence takes a request back.
  if (finding.run_type == RunType::kOrders) return true;
  const ChannelView view = store.ReadView();
  const RefHash hash = HashOf(View(finding.lead()), settings_.rules.keys);
  HostFinder hosts(store.groups());
  const LoadedGroups loaded(store.groups(), settings_.rules, view, hosts, Hashes(&hash, 1),
                            {finding.date, finding.date}, store.live());
  return std::ranges::any_of(loaded.groups(), [&](const Group& group) {
    if (!group.Is(Outcome::kDifference)) return false;
    const Finding now = FindingOf(group);
    // An equal row further away is another order's, and is loaded only by chance.
    if (std::abs(now.date - finding.date) > settings_.rules.lookback_days) return false;
    // A record with its reference may have come, and be apart from it only because of a payer's name.
    return now.fingerprint == finding.fingerprint && (now.rule.empty() || now.rule == finding.rule);
  });
}

ChannelAnswer Repairer::Ask(const Finding& finding) {
  for (int tries = 1;; ++tries) {
    ChannelAnswer answer = surroundings_.AskChannel(finding);
    if (answer.kind != ChannelAnswer::Kind::kUnknown || tries == kQuickTries) return answer;
    surroundings_.Sleep(kFirstPause * tries);
    surroundings_.AwaitTurn();
  }
}

void Repairer::GiveUp(Difference difference, const std::string& reason, bool unanswered) {
  const bool ask_later = unanswered && !ByPerson(difference) && ++difference.unanswered < kMostUnansweredRounds;
  TryChange(*surroundings_.OpenStore(),
            Advance(std::move(difference), ask_later ? DiffEvent::kRepairFailed : DiffEvent::kSendToPeople, reason));
}

std::optional<Repair> Repairer::StoreIntent(const Difference& difference, RepairAction action) {
  const auto store = surroundings_.OpenStore();
  std::optional<Repair> repair;
  const auto stop = [&](DiffEvent event, const std::string& reason) {
    TryChange(*store, Advance(difference, event, reason));
    repair.reset();
  };

  // The channel took a while to answer, and the merchant's records or a refund may have come meanwhile.
  if (const auto objection = BooksMoney(action) ? ObjectionToBooking(*store, difference) : std::nullopt) {
    stop(DiffEvent::kSendToPeople, *objection);
    return repair;
  }
  if (!VerdictStands(*store, difference.finding)) {
    stop(ByPerson(difference) ? DiffEvent::kSendToPeople : DiffEvent::kWait,
         "the records changed before the repair was sent");
    return repair;
  }
  if (!ByPerson(difference) && store->ReadDiffFacts(std::span(&difference, 1)).front().returned) {
    stop(DiffEvent::kSendToPeople, std::string(kReturnIsKnown));
    return repair;
  }
  surroundings_.ThrowIfStopped();

  const std::string_view requester = ByPerson(difference) ? std::string_view(difference.handled_by) : kSystemActor;
  store->Transact([&] {
    store->LockSpending();
    if (const auto guard = GuardAgainst(*store, difference)) return stop(DiffEvent::kSendToPeople, *guard);
    const DraftedRepair draft = DraftRepair(*store, surroundings_, settings_, difference, action, requester);
    if (draft.already_sent) {
      return stop(DiffEvent::kSendToPeople,
                  fmt::format("{} was already sent as {}", Name(action), draft.repair.repair_no));
    }
    repair = draft.repair;
    const std::string reason =
        fmt::format("the channel confirms it; sending {} as {}", Name(action), repair->repair_no);
    if (!TryChange(*store, Advance(difference, DiffEvent::kStoreIntent, reason))) return repair.reset();
    store->StorePendingRepair(*repair);
  });
  return repair;
}

void Repairer::Send(const Repair& repair) {
  surroundings_.Measure([&] { CallUntilAnswered(repair); });
}

void Repairer::CallUntilAnswered(const Repair& repair) {
  for (int tries = 1;; ++tries) {
    const ServiceAnswer answer = surroundings_.CallService(repair);
    if (answer.state != RepairState::kPending) return RecordOutcome(repair, answer);
    surroundings_.OpenStore()->RecordAnswer(repair, answer.state, answer.summary);
    if (tries == kQuickTries) break;
    surroundings_.Sleep(kFirstPause * tries);
    surroundings_.AwaitTurn();
  }
  ++failed_;
}

void Repairer::RecordOutcome(const Repair& repair, const ServiceAnswer& answer) {
  const auto store = surroundings_.OpenStore();
  const auto record = [&] {
    if (!store->RecordAnswer(repair, answer.state, answer.summary)) return false;
    const DiffChange step = StepAfterAnswer(store->LockDifference(repair.diff_id), repair, answer);
    Invariant(TryChange(*store, step).has_value(), "a locked difference does not change");
    return true;
  };
  if (answer.state == RepairState::kApplied) {
    store->CommitWithEvent(repair, record);
    ++applied_;
  } else {
    store->Transact(record);
    ++failed_;
  }
}

}  // namespace reckon::engine
