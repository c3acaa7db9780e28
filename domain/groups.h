#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "domain/completeness.h"
#include "domain/totals.h"
#include "domain/verdict.h"

namespace reckon {

// Records that the second level moves from the first level's outcome to another.
struct Move {
  ReconDate date;
  Side side;
  Currency currency;
  Outcome from;
  Outcome to;

  bool operator<(const Move& other) const {
    return std::tie(date, side, currency, from, to) <
           std::tie(other.date, other.side, other.currency, other.from, other.to);
  }
};

// Adds what the moves of that day do to its first level's totals.
void ApplyMoves(const std::map<Move, Tally>& moves, ReconDate date, Totals& totals);

struct Finding;

// Points into the records that it was formed from.
struct Group {
  MatchKey key;
  ReconDate first_date;
  ReconDate last_date;
  std::vector<const RecordView*> members;
  // Whether the first level left any member over on a day with a current revision. If not, its outcomes stand.
  bool left_over = false;
  // The references of its settled keyless records that no left-over record carries. Such a record may repeat one
  // that the first level settled, so the caller must supply every record that carries the reference.
  std::vector<std::string_view> sought_references;
  // The other references of members that no first level lists as left over. A keyless record may still join by one.
  std::vector<std::string_view> unlisted_references;
  Verdict verdict;
  std::map<Move, Tally> moves;
  // It is one of several payments to which payers gave the same reference.
  bool shares_reference = false;
  // A rule has matched it with other groups, or set it aside, and so decided its outcome.
  bool in_rule_match = false;
  // If set, it is shown instead of what the group's own records say.
  std::shared_ptr<const Finding> finding;

  bool Is(Outcome outcome) const { return left_over && verdict.outcome == outcome; }
  // Its one settled record, if the key has found that no counterpart. Rules work on these. Otherwise null.
  const RecordView* LooseRecord() const;
  // For a group with a loose record.
  void TakeOutcomeOfRule(Outcome outcome);
};

// Forms and judges the groups among `records`, which must hold every current record of each group.
std::vector<Group> JudgeGroups(std::span<const RecordView> records, const MatchRules& rules,
                               const Completeness& completeness);

}  // namespace reckon
