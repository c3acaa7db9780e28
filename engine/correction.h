#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "domain/difference.h"
#include "domain/open_money.h"

// In an undo or a rebuild, results change because an input or a setting was wrong, and not because anything happened.
namespace reckon::engine {

struct Correction {
  // For the audit log.
  std::string cause;

  // Only a difference that opened from then on can be the mistake's.
  Instant since = Instant::min();
  // The files that are withdrawn.
  std::set<uint32_t> file_ids;
  // The days for which those were the latest word, each with the time at which the next came.
  std::map<ReconDate, Instant> latest_word_until;
  // Set if the mistake is in the merchant's records. A repair that a wrong statement caused shows by its lost row.
  bool of_records = false;
  // Set if a difference that waits may become fit for a repair, as when coverage moves.
  bool holds_waiting_repairs = false;

  // All groups on and around these days are judged again.
  std::set<ReconDate> days;
  // Those among them that have another current revision, or none any more.
  std::set<ReconDate> restated_days;
  // The days whose earlier revision is current again, and so has no first level.
  std::set<ReconDate> unmatched_days;
  // The keys or the days have changed, so that no group is where it was stored.
  bool regroups = false;

  // Whether the mistake alone caused a difference that is now gone. `stood` is whether it was there until now.
  bool Caused(const Difference& difference, bool stood) const;
  // The step, such that no repair follows from it unless a person asks.
  std::optional<DiffChange> WithoutRepair(const Difference* latest, std::optional<DiffChange> step) const;
};

// What a correction did to differences.
struct CorrectionEffects {
  int64_t voided = 0;
  int64_t fixed = 0;
  int64_t opened = 0;
  int64_t changed = 0;
  // The open differences that it closed or made smaller, and a hash of them.
  OpenMoney cleared;
  uint64_t cleared_digest = 0;
  std::set<ReconDate> days;
  // The groups with a repair that has lost its evidence, and those whose journals may have.
  std::vector<int64_t> repaired_groups;
  std::vector<int64_t> decided_groups;

  std::string ClearedHash() const;
  // `before` is null for a group's first difference.
  void Note(int64_t group_id, const Difference* before, const DiffChange& step);
  CorrectionEffects& operator+=(const CorrectionEffects& more);
};

}  // namespace reckon::engine
