#include "store/taking_back.h"

#include <fmt/core.h>

#include <set>

#include "domain/hand_match.h"
#include "store/closes.h"
#include "store/judgements.h"
#include "store/sealed_days.h"
#include "store/sql/differences.h"

namespace reckon::store {
namespace {

std::vector<ReconDate> DaysOfRecords(Connection& db, const Difference& member) {
  return db.Column<ReconDate>(
      {"SELECT recon_date FROM recon_group_move FORCE INDEX (PRIMARY) WHERE group_id = ? AND side = ? AND "
       "to_outcome = ?",
       member.group_id, member.finding.lead().side, Outcome::kDifference});
}

}  // namespace

bool WasClosedByRefund(Connection& db, int64_t diff_id) {
  using enum DiffEvent;
  const auto last = db.Scalar<std::string>(
      {"SELECT action FROM recon_audit WHERE diff_id = ? AND action IN (?) ORDER BY diff_version DESC LIMIT 1", diff_id,
       std::vector{kIgnore, kSettleByHand, kRefundApplied}});
  return last == Name(kRefundApplied);
}

int64_t LatestDifferenceOfGroup(Connection& db, int64_t group_id) {
  return db.Scalar<int64_t>({"SELECT ?", LatestDifferenceOf({"?", group_id})}).value();
}

bool GroupDiffers(Connection& db, int64_t group_id) {
  return db
      .Scalar<int64_t>(
          {"SELECT 1 FROM recon_group_move FORCE INDEX (PRIMARY) WHERE group_id = ? AND to_outcome = ? LIMIT 1",
           group_id, Outcome::kDifference})
      .has_value();
}

std::vector<int64_t> GroupsOfEndedDecisions(Connection& db, std::span<const int64_t> group_ids) {
  // A difference that was accepted after the last such decision has taken the group's journals over.
  return db.Column<int64_t>(
      {"SELECT d.group_id FROM recon_diff d FORCE INDEX (group_id)"
       " LEFT JOIN recon_hand_match m ON m.bearer_diff_id = d.id"
       " LEFT JOIN recon_audit a ON a.diff_id = d.id AND a.action = ? AND a.status_before = ?"
       " WHERE d.group_id IN (?) GROUP BY d.group_id HAVING SUM(m.state <=> 'STANDS') = 0"
       " AND MAX(COALESCE(m.bearer_diff_id, a.diff_id)) > MAX(IF(? IN (d.status, d.decided_as), d.id, 0))",
       DiffEvent::kTakeBack, DiffStatus::kIgnored, group_ids, DiffStatus::kIgnored});
}

void OpenAgain(Connection& db, const Channel& channel, std::span<const Difference> differences,
               std::optional<int64_t> booked_id, std::string_view cause, const std::string& reason,
               std::string_view actor) {
  engine::Judgements changes{.cause = std::string(cause)};
  changes.steps.reserve(differences.size());
  std::set<ReconDate> days;
  for (const Difference& closed : differences) {
    const auto its_days = DaysOfRecords(db, closed);
    const Difference& open = changes.steps.emplace_back(TakeBack(closed, its_days, reason, actor)).after;
    days.insert(its_days.begin(), its_days.end());
    days.insert(closed.finding.date);
    if (open.id == booked_id)
      changes.standings.push_back({open.group_id, open.id, open.finding.date, engine::Standing::kUndecided});
  }
  const engine::SealedDays sealed = ReadSealedDays(db);
  for (const ReconDate day : days) {
    if (sealed.Contains(day))
      throw InputRefused(fmt::format("{} is sealed by pruning, so its differences cannot open again", FormatDate(day)));
  }
  RequireNoneClosed(db, channel, days);
  StoreJudgements(db, channel, changes);
}

}  // namespace reckon::store
