#include "store/manual_matches.h"

#include "adapters/mysql/connection.h"
#include "store/sql/delete_by_key.h"

namespace reckon::store {
namespace {

void AddPlaces(Connection& db, std::span<const int64_t> diff_ids, std::vector<engine::GroupPlace>& places) {
  db.Query(
      {"SELECT g.ref_hash, g.first_date FROM recon_diff d JOIN recon_group g ON g.id = d.group_id WHERE d.id IN (?)",
       diff_ids},
      [&](mysql::Row& row) {
        engine::GroupPlace& place = places.emplace_back();
        row.Read(place.hash, place.date);
      });
}

}  // namespace

void AddManualMatch(Connection& db, int64_t diff_id, int64_t other_diff_id) {
  db.Execute({"INSERT INTO recon_manual_match (diff_id, other_diff_id) VALUES (?, ?), (?, ?)", diff_id, other_diff_id,
              other_diff_id, diff_id});
}

std::map<int64_t, engine::ManualMatch> FindManualMatches(Connection& db, std::span<const int64_t> diff_ids) {
  std::map<int64_t, engine::ManualMatch> matches;
  InSlices(diff_ids, [&](auto ids) {
    db.Query({"SELECT diff_id, lapsed FROM recon_manual_match FORCE INDEX (PRIMARY) WHERE diff_id IN (?)", ids},
             [&](mysql::Row& row) {
               engine::ManualMatch& match = matches[row.Next<int64_t>()];
               match = row.Next<bool>() ? engine::ManualMatch::kLapsed : engine::ManualMatch::kStands;
             });
  });
  return matches;
}

std::vector<engine::GroupPlace> LapseManualMatches(Connection& db, std::span<const int64_t> diff_ids) {
  std::vector<engine::GroupPlace> places;
  InSlices(diff_ids, [&](auto ids) {
    const auto others = db.Column<int64_t>(
        {"SELECT other_diff_id FROM recon_manual_match FORCE INDEX (PRIMARY) WHERE diff_id IN (?)", ids});
    db.Execute(
        {"UPDATE recon_manual_match SET lapsed = TRUE, lapsed_at = NOW(3) WHERE diff_id IN (?, ?)", ids, others});
    AddPlaces(db, others, places);
  });
  return places;
}

void ForgetManualMatches(Connection& db, std::span<const int64_t> diff_ids) {
  InSlices(diff_ids,
           [&](auto ids) { db.Execute({"? WHERE diff_id IN (?)", DeleteByKeyFrom("recon_manual_match"), ids}); });
}

std::vector<engine::GroupPlace> ReviveManualMatches(Connection& db, const Channel& channel, Instant since) {
  const auto lapsed = db.Column<int64_t>(
      {"SELECT STRAIGHT_JOIN m.diff_id FROM recon_manual_match m JOIN recon_diff d ON d.id = m.diff_id"
       " JOIN recon_manual_match back ON back.diff_id = m.other_diff_id AND back.other_diff_id = m.diff_id"
       " JOIN recon_diff o ON o.id = m.other_diff_id WHERE m.lapsed AND m.lapsed_at >= ? AND d.channel_id = ?"
       " AND d.closed_by_person AND o.closed_by_person",
       std::max(since, Instant()), channel.id});
  std::vector<engine::GroupPlace> places;
  InSlices(lapsed, [&](auto ids) {
    db.Execute({"UPDATE recon_manual_match SET lapsed = FALSE WHERE diff_id IN (?)", ids});
    AddPlaces(db, ids, places);
  });
  return places;
}

}  // namespace reckon::store
