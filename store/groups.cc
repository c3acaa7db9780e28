#include "store/groups.h"

#include "store/judgements.h"
#include "store/manual_matches.h"
#include "store/sql/background_inserter.h"
#include "store/sql/delete_by_key.h"
#include "store/sql/differences.h"

namespace reckon::store {
namespace {

using mysql::RowInserter;
using mysql::Sql;

void ForgetOutcomes(Connection& db, const engine::GroupChanges& changes) {
  InSlices(changes.rejudged, [&](auto ids) {
    db.Execute({"? WHERE group_id IN (?)", DeleteByKeyFrom("recon_group_move"), ids});
    db.Execute({"? WHERE group_id IN (?)", DeleteByKeyFrom("recon_suspense"), ids});
  });
  InSlices(changes.deleted, [&](auto ids) { db.Execute({"? WHERE id IN (?)", DeleteByKeyFrom("recon_group"), ids}); });
}

void StoreGroups(Connection& db, const Channel& channel, const engine::GroupChanges& changes) {
  const std::vector<int64_t> stored_ids = Distinct(changes.rejudged);
  const auto write = [&](auto rows, bool stored) {
    for (const engine::JudgedGroup& entry : changes.groups) {
      if (std::ranges::binary_search(stored_ids, entry.id) != stored) continue;
      rows.Add(entry.id, channel.id, entry.hash, entry.group->key.Text(), entry.dates.first, entry.dates.last,
               entry.may_gain_host);
    }
    rows.Flush();
  };
  write(RowInserter(db, "INSERT INTO recon_group",
                    "ON DUPLICATE KEY UPDATE ref_hash = VALUES(ref_hash), match_key = VALUES(match_key),"
                    " first_date = VALUES(first_date), last_date = VALUES(last_date), seeks_host = VALUES(seeks_host)"),
        /*stored=*/true);
  write(BackgroundInserter(db, "recon_group", "id, channel_id, ref_hash, match_key, first_date, last_date, seeks_host"),
        /*stored=*/false);
}

void StoreMoves(Connection& db, const Channel& channel, std::span<const engine::JudgedGroup> judged) {
  BackgroundInserter rows(
      db, "recon_group_move",
      "group_id, channel_id, recon_date, side, currency, from_outcome, to_outcome, record_count, amount_minor");
  for (const engine::JudgedGroup& entry : judged) {
    for (const auto& [move, tally] : entry.group->moves) {
      rows.Add(entry.id, channel.id, move.date, move.side, move.currency, move.from, move.to, tally.count,
               tally.amount_minor);
    }
  }
  rows.Flush();
}

void StoreLinks(Connection& db, const Channel& channel, std::span<const engine::JudgedGroup> judged) {
  RowInserter rows(db, "INSERT IGNORE INTO recon_group_link");
  for (const engine::JudgedGroup& entry : judged) {
    for (const RefHash linked : entry.linked_hashes) {
      rows.Add(channel.id, entry.hash, linked);
      rows.Add(channel.id, linked, entry.hash);
    }
  }
  rows.Flush();
}

void StoreSuspensions(Connection& db, const Channel& channel, std::span<const engine::JudgedGroup> judged) {
  RowInserter rows(db, "INSERT INTO recon_suspense");
  for (const engine::JudgedGroup& entry : judged) {
    if (!entry.group->Is(Outcome::kSuspended)) continue;
    const RecordView& r = entry.group->verdict.lead();
    rows.Add(entry.id, channel.id, r.date, entry.hash, r.side, r.kind, r.merchant_ref, r.channel_ref, r.currency,
             r.amount_minor, r.occurred_at);
  }
  rows.Flush();
}

Sql GroupsOn(const Channel& channel, ReconDate date) {
  return {"recon_group WHERE channel_id = ? AND last_date >= ? AND first_date <= ?", channel.id, date, date};
}

}  // namespace

std::vector<engine::GroupPast> LockPasts(Connection& db, std::span<const engine::StoredGroup> groups) {
  const auto ids = Pluck(groups, &engine::StoredGroup::id);
  std::vector<engine::GroupPast> pasts(ids.size());
  const auto past_of = [&](int64_t id) -> auto& { return pasts[std::ranges::lower_bound(ids, id) - ids.begin()]; };
  // The group of each difference that a person has closed.
  std::map<int64_t, int64_t> decided;
  InSlices(ids, [&](auto slice) {
    LockDifferencesOfGroups(db, slice, [&](Difference&& difference) {
      if (difference.closed_by_person) decided[difference.id] = difference.group_id;
      engine::GroupPast& past = past_of(difference.group_id);
      past.Append(std::move(difference));
    });
    db.Query(
        {"SELECT group_id, diff_id, claim, recon_date, sent_in_error FROM recon_repair_record FORCE INDEX (by_request)"
         " WHERE group_id IN (?) AND state <> 'REFUSED'",
         slice},
        [&](mysql::Row& row) {
          engine::GroupPast& past = past_of(row.Next<int64_t>());
          row.Read(past.repaired.emplace_back(), past.repaired_claims.emplace_back(),
                   past.repaired_dates.emplace_back());
          if (row.Next<bool>()) past.claim_repaired_in_error = past.repaired_claims.back();
        });
  });
  for (const auto& [id, match] : FindManualMatches(db, Pluck(decided, [](const auto& entry) { return entry.first; })))
    past_of(decided.at(id)).matches[id] = match;
  InSlices(Pluck(decided, [](const auto& entry) { return entry.second; }), [&](auto slice) {
    for (const int64_t id : db.Column<int64_t>({"SELECT group_id FROM recon_group_move FORCE INDEX (PRIMARY)"
                                                " WHERE group_id IN (?) AND to_outcome = ?",
                                                slice, Outcome::kDifference})) {
      past_of(id).decision_stood = true;
    }
  });
  return pasts;
}

std::vector<engine::GroupPlace> ApplyGroupChanges(Connection& db, const Channel& channel,
                                                  const engine::GroupChanges& changes, DifferenceWriter& writer) {
  ForgetOutcomes(db, changes);
  StoreGroups(db, channel, changes);
  StoreMoves(db, channel, changes.groups);
  StoreLinks(db, channel, changes.groups);
  StoreSuspensions(db, channel, changes.groups);
  InSlices(changes.repaired_in_error, [&](auto ids) {
    db.Execute(
        {"UPDATE recon_repair_record FORCE INDEX (by_request) SET sent_in_error = TRUE WHERE group_id IN (?)", ids});
  });
  // First, since what becomes of a remainder's journal depends on whether its match stands.
  auto other_members = LapseManualMatches(db, changes.judgements.lapsed_matches);
  StoreJudgements(db, channel, changes.judgements, writer);
  ForgetManualMatches(db, changes.judgements.MadeVoid());
  return other_members;
}

std::vector<engine::GroupPlace> Regroup(Connection& db, const Channel& channel,
                                        const std::function<MatchKey(const Difference&)>& key_of) {
  db.Execute({"DELETE FROM recon_group_link WHERE channel_id = ?", channel.id});
  std::vector<engine::GroupPlace> places;
  InSlices(db.Column<int64_t>({"SELECT id FROM recon_group WHERE channel_id = ?", channel.id}), [&](auto ids) {
    std::map<int64_t, engine::DifferenceChain> chains;
    LockDifferencesOfGroups(db, ids, [&](Difference&& difference) {
      engine::DifferenceChain& chain = chains[difference.group_id];
      chain.Append(std::move(difference));
    });
    RowInserter moved(db, "INSERT INTO recon_group",
                      "ON DUPLICATE KEY UPDATE ref_hash = VALUES(ref_hash), match_key = VALUES(match_key)");
    for (const auto& [id, chain] : chains) {
      const Finding& finding = chain.latest.value().finding;
      const MatchKey key = key_of(*chain.latest);
      const auto [hash, date] = places.emplace_back(engine::GroupPlace{HashReference(key.reference), finding.date});
      moved.Add(id, channel.id, hash, key.Text(), date, date, false);
    }
    moved.Flush();
    engine::GroupChanges gone;
    std::ranges::copy_if(ids, std::back_inserter(gone.deleted), [&](int64_t id) { return !chains.contains(id); });
    gone.rejudged = gone.deleted;
    ForgetOutcomes(db, gone);
  });
  return places;
}

std::vector<RefHash> HashesJudgedWith(Connection& db, const Channel& channel, const engine::Statement& statement) {
  return db.Column<RefHash>(
      {"SELECT ref_hash FROM recon_left_over WHERE batch_id = ? UNION SELECT ref_hash FROM ? ORDER BY 1",
       statement.batch_id, GroupsOn(channel, statement.date)});
}

std::vector<int64_t> DifferencesTouching(Connection& db, const Channel& channel, ReconDate date) {
  return db.Column<int64_t>(
      {"SELECT id FROM recon_diff WHERE channel_id = ? AND recon_date = ?"
       " UNION SELECT id FROM recon_diff WHERE group_id IN (SELECT id FROM ?) ORDER BY 1",
       channel.id, date, GroupsOn(channel, date)});
}

std::vector<StoredOutcome> OutcomesOfKey(Connection& db, const Channel& channel, const MatchKey& key) {
  const auto ids = db.Column<int64_t>(
      {"SELECT id FROM recon_group FORCE INDEX (by_hash) WHERE channel_id = ? AND ref_hash = ? AND match_key = ?",
       channel.id, HashReference(key.reference), key.Text()});
  std::vector<StoredOutcome> outcomes;
  db.Query({"SELECT recon_date, side, to_outcome, ? FROM recon_group_move m"
            " WHERE group_id IN (?) AND to_outcome <> 'NO_MATCH_NEEDED'",
            LatestDifferenceOf("m.group_id"), ids},
           [&](mysql::Row& row) {
             StoredOutcome& stored = outcomes.emplace_back();
             row.Read(stored.date, stored.side, stored.outcome, stored.diff_id);
           });
  return outcomes;
}

}  // namespace reckon::store
