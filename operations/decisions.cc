#include "operations/decisions.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "adapters/store/differences.h"
#include "adapters/store/repairs.h"
#include "domain/repair_strategies.h"

namespace reckon::operations {
namespace {

constexpr size_t kLongestText = 4000;

void RequireText(std::string_view what, std::string text, size_t longest) {
  absl::StripAsciiWhitespace(&text);
  if (text.empty() || text.size() > longest)
    throw UsageError(fmt::format("{} is required, in at most {} bytes", what, longest));
}

void Validate(const Resolution& resolution) {
  RequireText("a reason", resolution.reason, kLongestText);
  RequireText("the name of who decides", resolution.actor, kMaxReferenceBytes);
  if (resolution.actor == kSystemActor)
    throw UsageError(fmt::format("\"{}\" is automation's name; give yours", kSystemActor));
  if (resolution.ticket || resolution.decision == Decision::kTicket) {
    RequireText("a ticket", resolution.ticket.value_or(""), kLongestText);
  }
}

void RequireFreeToDecide(mysql::Connection& db, const Difference& difference, std::optional<RepairAction> action) {
  for (const store::Repair& repair : store::FindRepairs(db, {"group_id = ?", difference.group_id})) {
    if (repair.state == store::RepairState::kPending) {
      throw DiffConflict(fmt::format("the outcome of repair {} is not known yet", repair.repair_no));
    }
    if (repair.state == store::RepairState::kApplied && repair.action == action) {
      throw DiffConflict(fmt::format("{} was already applied as {}", Name(repair.action), repair.repair_no));
    }
  }
  if (action && !Suits(*action, difference.finding)) {
    throw DiffConflict(fmt::format("{} would not mend this {}", Name(*action), Name(difference.finding.type)));
  }
}

DiffEvent EventOf(Decision decision) {
  switch (decision) {
    case Decision::kIgnore: return DiffEvent::kIgnore;
    case Decision::kFixed: return DiffEvent::kSettleByHand;
    case Decision::kTicket: return DiffEvent::kAnnotate;
    default: return DiffEvent::kRequestRepair;
  }
}

}  // namespace

Difference Resolve(Resources& resources, const Resolution& resolution) {
  Validate(resolution);
  const auto db = resources.pool().Get();
  const store::Channel& channel = resources.Channel(store::ChannelNameOfDifference(*db, resolution.diff_id));
  const DiffEvent event = EventOf(resolution.decision);
  const auto action =
      event == DiffEvent::kRequestRepair ? std::optional(static_cast<RepairAction>(resolution.decision)) : std::nullopt;
  if (action && !resources.config().Channel(channel.name).repair) {
    throw UsageError(fmt::format("there is no [channels.{}.repair], so no payment service to ask", channel.name));
  }

  DiffChange change;
  db->Transact([&] {
    const Difference difference = store::LockDifference(*db, resolution.diff_id);
    if (resolution.version && resolution.version != difference.version) {
      throw DiffConflict(fmt::format("difference {} has changed since version {}: it is now {} at version {}",
                                     difference.id, *resolution.version, Name(difference.status), difference.version));
    }
    change = Advance(difference, event, resolution.reason, resolution.actor);
    if (event != DiffEvent::kAnnotate) RequireFreeToDecide(*db, difference, action);
    if (action) change.after.requested_action = action;
    // The request stays that of the person who made it.
    if (difference.status == DiffStatus::kManualRepairing) change.after.handled_by = difference.handled_by;
    if (resolution.ticket) change.after.ticket = *resolution.ticket;
    change.reason = fmt::format("{}{}: {}", Name(resolution.decision),
                                resolution.ticket ? " " + *resolution.ticket : "", resolution.reason);
    store::WriteChanges(*db, channel, std::span(&change, 1));
  });
  store::RefreshBatchStates(*db, channel);
  return change.after;
}

}  // namespace reckon::operations
