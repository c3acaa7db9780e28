#pragma once

#include "engine/correction.h"
#include "tests/simulation/memory/state.h"

// What an undo and a rebuild store in memory before the results are corrected. Each runs inside a transaction.
namespace reckon::simulation {

void MatchAllBuckets(Memory& memory, uint32_t batch_id);

engine::Correction WithdrawImport(Memory& memory, uint32_t import_id, const ReadAgain& read_again);

// For these two, `memory` has the new rules. The first leaves the feed at its position.
void StageRecords(Memory& memory, const ReadAgain& read_again);
engine::Correction SwitchToRebuilt(Memory& memory, const MatchRules& before);

}  // namespace reckon::simulation
