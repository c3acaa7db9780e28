#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "engine/correction.h"

namespace reckon::engine {

// A match by hand binds to the records of both its differences, and lapses when either's change.
enum class ManualMatch : uint8_t { kStands, kLapsed };

// The differences of one group. A void one that had a predecessor is no part of it, so that one counts again.
struct DifferenceChain {
  std::optional<Difference> latest;
  // Oldest first. A person closed each of these, though the first may be void since.
  std::vector<Difference> earlier;
  // By difference: those that a person closed by matching them with another.
  std::map<int64_t, ManualMatch> matches;
  // The differences that repairs were sent for, unless they were refused.
  std::vector<int64_t> repaired;
  // Whether the records differed when `latest`, which a person has closed, was last judged.
  bool decision_stood = false;

  // In order of id.
  void Append(Difference difference);
  std::optional<ManualMatch> MatchOfLatest() const;
  // Whether `latest` had a repair that only the mistake called for.
  bool WasRepairedInError(const Correction& correction) const;
  // The steps that make void what only the mistake caused. `finding` is what the group shows now, or null.
  std::vector<DiffChange> VoidMistakes(const Correction& correction, const Finding* finding,
                                       CorrectionEffects& effects);
};

}  // namespace reckon::engine
