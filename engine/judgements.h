#pragma once

#include <vector>

#include "domain/difference.h"
#include "engine/difference_chain.h"
#include "engine/journal_upkeep.h"

namespace reckon::engine {

// Groups and differences get their ids before they are stored. An id is never given twice, even after a rollback.
class IdSource {
 public:
  enum class Sequence : uint8_t { kGroup, kDifference, kRuleMatch };

  virtual ~IdSource() = default;
  // The first of `count` consecutive ids.
  virtual int64_t NewIds(Sequence sequence, int64_t count) = 0;

  // `id_of` gives a reference to an item's id, which is zero if it has none yet.
  template <class Items, class IdOf>
  void NumberNewOnes(Sequence sequence, Items& items, IdOf id_of) {
    const auto count = std::ranges::count(items, 0, id_of);
    if (count == 0) return;
    int64_t next = NewIds(sequence, count);
    for (auto& item : items) {
      if (id_of(item) == 0) id_of(item) = next++;
    }
  }
};

// What judging some groups again does to their differences.
struct Judgements {
  // What prompted it, for the audit log.
  std::string cause;
  // Null outside an undo or a rebuild.
  const Correction* correction = nullptr;
  std::vector<DiffChange> steps;
  // Of the groups that may have journals, in order of group.
  std::vector<JudgedDifference> standings;
  // Differences whose match by hand lapses, for both halves.
  std::vector<int64_t> lapsed_matches;
  CorrectionEffects effects;

  // Decides what it means for a group's differences that it now shows `finding`, which may be null.
  void Add(int64_t group_id, DifferenceChain chain, const Finding* finding, bool suspended);
  // Their half of a match by hand is forgotten, since they may open again and be decided otherwise.
  std::vector<int64_t> MadeVoid() const;
  // Call it after the last Add.
  void Finish(IdSource& ids);
};

struct JudgementCounts {
  int64_t groups = 0;
  int64_t opened = 0;
  int64_t closed = 0;
  int64_t changed = 0;
  // In full only of an undo or a rebuild. Any judging says what it cleared.
  CorrectionEffects effects;

  void Add(const Judgements& judgements);
};

}  // namespace reckon::engine
