#pragma once

#include <map>

#include "proof/bundle.h"

namespace reckon::proof {

// What is needed of a difference that matching finds. On a bad day there is one for every record.
struct Found {
  Found(const Finding& finding, const Manifest& manifest);

  std::string description;
  std::string references;
  OpenMoney money;
};

// By fingerprint.
using FoundDifferences = std::map<uint64_t, Found>;

// Holds the bundle's decisions against what matching found, and against the rules for closing. `found` is null where
// the day could not be matched again. Fills in what `result` says of differences.
void CheckDecisions(const Parts& parts, const Manifest& manifest, const FoundDifferences* found, Rematched& result);

}  // namespace reckon::proof
