#include "store/manual_matches.h"

#include <fmt/core.h>

#include <set>

#include "adapters/mysql/connection.h"
#include "domain/hand_match.h"
#include "store/closes.h"
#include "store/judgements.h"
#include "store/sealed_days.h"
#include "store/sql/delete_by_key.h"

namespace reckon::store {
namespace {

std::vector<engine::GroupPlace> PlacesOf(Connection& db, const std::vector<int64_t>& diff_ids) {
  std::vector<engine::GroupPlace> places;
  InSlices(diff_ids, [&](auto ids) {
    db.Query(
        {"SELECT g.ref_hash, g.first_date FROM recon_diff d JOIN recon_group g ON g.id = d.group_id WHERE d.id IN (?)",
         ids},
        [&](mysql::Row& row) {
          engine::GroupPlace& place = places.emplace_back();
          row.Read(place.hash, place.date);
        });
  });
  return places;
}

std::vector<int64_t> MembersOf(Connection& db, const std::vector<int64_t>& match_ids) {
  std::vector<int64_t> members;
  InSlices(match_ids, [&](auto ids) {
    db.Query({"SELECT diff_id FROM recon_hand_match_member FORCE INDEX (match_id) WHERE match_id IN (?)", ids},
             [&](mysql::Row& row) { members.push_back(row.Next<int64_t>()); });
  });
  return Distinct(std::move(members));
}

std::vector<ReconDate> DaysOfRecords(Connection& db, const Difference& member) {
  return db.Column<ReconDate>(
      {"SELECT recon_date FROM recon_group_move FORCE INDEX (PRIMARY) WHERE group_id = ? AND side = ? AND to_outcome = "
       "?",
       member.group_id, member.finding.lead().side, Outcome::kDifference});
}

}  // namespace

std::optional<HandMatch> StandingMatchOf(Connection& db, int64_t diff_id) {
  std::optional<HandMatch> match;
  db.Query({"SELECT STRAIGHT_JOIN m.id, m.remainder_minor, m.bearer_diff_id, h.diff_id"
            " FROM recon_hand_match_member own JOIN recon_hand_match m ON m.id = own.match_id"
            " JOIN recon_hand_match_member h ON h.match_id = m.id"
            " WHERE own.diff_id = ? AND m.state = 'STANDS' ORDER BY h.diff_id",
            diff_id},
           [&](mysql::Row& row) {
             HandMatch& found = match ? *match : match.emplace();
             row.Read(found.id, found.remainder_minor, found.bearer_id, found.members.emplace_back());
           });
  return match;
}

std::map<int64_t, engine::ManualMatch> FindManualMatches(Connection& db, std::span<const int64_t> diff_ids) {
  std::map<int64_t, engine::ManualMatch> matches;
  InSlices(diff_ids, [&](auto ids) {
    db.Query({"SELECT STRAIGHT_JOIN h.diff_id, m.state = 'STANDS' FROM recon_hand_match_member h FORCE INDEX (PRIMARY)"
              " JOIN recon_hand_match m ON m.id = h.match_id WHERE h.diff_id IN (?)",
              ids},
             [&](mysql::Row& row) {
               engine::ManualMatch& match = matches[row.Next<int64_t>()];
               match = row.Next<bool>() ? engine::ManualMatch::kStands : engine::ManualMatch::kLapsed;
             });
  });
  return matches;
}

std::vector<int64_t> GroupsOfEndedRemainders(Connection& db, std::span<const int64_t> group_ids) {
  // A difference that was accepted after the last such match has taken the group's journals over.
  return db.Column<int64_t>(
      {"SELECT d.group_id FROM recon_diff d FORCE INDEX (group_id)"
       " LEFT JOIN recon_hand_match m ON m.bearer_diff_id = d.id WHERE d.group_id IN (?) GROUP BY d.group_id"
       " HAVING SUM(m.state = 'STANDS') = 0"
       " AND MAX(m.bearer_diff_id) > MAX(IF(? IN (d.status, d.decided_as), d.id, 0))",
       group_ids, DiffStatus::kIgnored});
}

void AddManualMatch(Connection& db, const Channel& channel, const HandMatch& match) {
  const int64_t id =
      db.Insert({"INSERT INTO recon_hand_match (channel_id, state, member_count, remainder_minor, bearer_diff_id)"
                 " VALUES (?, 'STANDS', ?, ?, ?)",
                 channel.id, match.members.size(), match.remainder_minor, match.bearer_id});
  mysql::RowInserter rows(db, "INSERT INTO recon_hand_match_member (diff_id, match_id)");
  for (const int64_t member : match.members) rows.Add(member, id);
  rows.Flush();
}

void TakeBackManualMatch(Connection& db, const Channel& channel, const HandMatch& match,
                         std::span<const Difference> members, const std::string& reason, std::string_view actor) {
  engine::Judgements changes{.cause = "its match by hand was taken back"};
  changes.steps.reserve(members.size());
  std::set<ReconDate> days;
  for (const Difference& member : members) {
    const auto its_days = DaysOfRecords(db, member);
    const Difference& open = changes.steps.emplace_back(TakeBack(member, its_days, reason, actor)).after;
    days.insert(its_days.begin(), its_days.end());
    days.insert(member.finding.date);
    if (open.id == match.bearer_id)
      changes.standings.push_back({open.group_id, open.id, open.finding.date, engine::Standing::kUndecided});
  }
  const engine::SealedDays sealed = ReadSealedDays(db);
  for (const ReconDate day : days) {
    if (sealed.Contains(day))
      throw InputRefused(fmt::format("{} is sealed by pruning, so its differences cannot open again", FormatDate(day)));
  }
  RequireNoneClosed(db, channel, days);
  db.Execute({"UPDATE recon_hand_match SET state = 'TAKEN_BACK' WHERE id = ?", match.id});
  ForgetManualMatches(db, match.members);
  StoreJudgements(db, channel, changes);
}

std::vector<engine::GroupPlace> LapseManualMatches(Connection& db, std::span<const int64_t> diff_ids) {
  std::vector<int64_t> match_ids;
  InSlices(diff_ids, [&](auto ids) {
    db.Query({"SELECT match_id FROM recon_hand_match_member FORCE INDEX (PRIMARY) WHERE diff_id IN (?)", ids},
             [&](mysql::Row& row) { match_ids.push_back(row.Next<int64_t>()); });
  });
  match_ids = Distinct(std::move(match_ids));
  InSlices(match_ids, [&](auto ids) {
    db.Execute(
        {"UPDATE recon_hand_match FORCE INDEX (PRIMARY) SET state = 'LAPSED', lapsed_at = NOW(3) WHERE id IN (?)",
         ids});
  });
  const std::set<int64_t> judged(diff_ids.begin(), diff_ids.end());
  std::vector<int64_t> others = MembersOf(db, match_ids);
  std::erase_if(others, [&](int64_t id) { return judged.contains(id); });
  return PlacesOf(db, others);
}

void ForgetManualMatches(Connection& db, std::span<const int64_t> diff_ids) {
  InSlices(diff_ids,
           [&](auto ids) { db.Execute({"? WHERE diff_id IN (?)", DeleteByKeyFrom("recon_hand_match_member"), ids}); });
}

std::vector<engine::GroupPlace> ReviveManualMatches(Connection& db, const Channel& channel, Instant since) {
  const auto lapsed = db.Column<int64_t>(
      {"SELECT STRAIGHT_JOIN m.id FROM recon_hand_match m JOIN recon_hand_match_member h ON h.match_id = m.id"
       " JOIN recon_diff d ON d.id = h.diff_id WHERE m.channel_id = ? AND m.state = 'LAPSED' AND m.lapsed_at >= ?"
       " AND d.closed_by_person GROUP BY m.id HAVING COUNT(*) = MAX(m.member_count)",
       channel.id, std::max(since, Instant())});
  InSlices(lapsed, [&](auto ids) {
    db.Execute({"UPDATE recon_hand_match FORCE INDEX (PRIMARY) SET state = 'STANDS' WHERE id IN (?)", ids});
  });
  return PlacesOf(db, MembersOf(db, lapsed));
}

}  // namespace reckon::store
