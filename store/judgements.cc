#include "store/judgements.h"

#include <fmt/core.h>

#include "adapters/mysql/connection.h"
#include "store/journals.h"
#include "store/taking_back.h"

namespace reckon::store {
namespace {

void CountOpened(Connection& db, const Channel& channel, const std::vector<DiffChange>& changes) {
  std::map<DiffType, int64_t> opened;
  for (const DiffChange& change : changes) {
    if (change.event == DiffEvent::kOpen) ++opened[change.after.finding.type];
  }
  mysql::RowInserter rows(db, "INSERT INTO recon_diff_count",
                          "ON DUPLICATE KEY UPDATE opened = opened + VALUES(opened)");
  for (const auto& [type, count] : opened) rows.Add(channel.id, type, count);
  rows.Flush();
}

void KeepJournalsInStep(Connection& db, std::span<const engine::JudgedDifference> standings, std::string_view cause) {
  std::map<int64_t, std::vector<engine::Journal>> histories;
  for (engine::Journal& journal : LockJournals(db, Pluck(standings, &engine::JudgedDifference::group_id))) {
    histories[journal.group_id].push_back(std::move(journal));
  }
  if (histories.empty()) return;
  const auto ended = Distinct(GroupsOfEndedDecisions(db, Pluck(histories, [](const auto& h) { return h.first; })));
  for (engine::JudgedDifference judged : standings) {
    const auto history = histories.find(judged.group_id);
    if (history == histories.end()) continue;
    // What was booked goes with its decision, even if the records still differ.
    const bool decision_has_ended = std::ranges::binary_search(ended, judged.group_id);
    if (decision_has_ended) judged.standing = engine::Standing::kGone;
    engine::JournalChanges changes = engine::KeepJournalsInStep(history->second, judged, cause);
    if (decision_has_ended && changes.proposal)
      changes.proposal->memo =
          fmt::format("Reversal for difference {}: the decision that it was booked for has ended", judged.diff_id);
    if (changes.void_because) {
      VoidJournal(db, *std::ranges::find(history->second, engine::JournalState::kProposed, &engine::Journal::state),
                  *changes.void_because);
    }
    if (changes.proposal) ProposeJournal(db, *std::move(changes.proposal));
  }
}

}  // namespace

int64_t PooledIds::NewIds(Sequence sequence, int64_t count) {
  static constexpr auto kNames = Names("group", "difference", "rule_match");
  return AllocateIds(*pool_.Get(), kNames.at(static_cast<size_t>(sequence)), count);
}

void StoreJudgements(Connection& db, const Channel& channel, const engine::Judgements& judgements) {
  DifferenceWriter writer(db, channel);
  StoreJudgements(db, channel, judgements, writer);
  writer.Finish();
}

void StoreJudgements(Connection& db, const Channel& channel, const engine::Judgements& judgements,
                     DifferenceWriter& writer) {
  writer.Write(judgements.steps);
  CountOpened(db, channel, judgements.steps);
  InSlices(judgements.standings, [&](auto standings) { KeepJournalsInStep(db, standings, judgements.cause); });
}

}  // namespace reckon::store
