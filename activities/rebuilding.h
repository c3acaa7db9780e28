#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "activities/stage.h"
#include "store/rebuilds.h"

// The steps of a rebuild. Each may run twice, and goes on from what is stored.
namespace reckon::activities {

struct Rebuilding {
  // Its channel has the new settings.
  const Call& call;
  const store::Rebuild& rebuild;
  const store::RebuildAttempt& attempt;
  // The keys or the zone change, so every row and record moves.
  bool changes_layout = false;

  bool KeepsMappingOf(ReconDate day) const { return day < rebuild.mappings_from; }
};

// rebuild_statements.cc
void DiscardDrafts(const Rebuilding& rebuilding);
void ReadStatementsAgain(const Rebuilding& rebuilding);
void MatchDrafts(const Rebuilding& rebuilding);

// rebuild_records.cc
void StageRecords(const Rebuilding& rebuilding);
// By the settings that the rebuild reads them with: the imports of records that were last read with others.
std::map<std::string, std::vector<uint32_t>> ImportsWithNewMapping(const Rebuilding& rebuilding);

}  // namespace reckon::activities
