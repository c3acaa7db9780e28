#pragma once

#include <filesystem>

#include "engine/judgements.h"
#include "store/channels.h"
#include "store/pool.h"

namespace reckon::store {

// engine::RunSecondLevel, inside a transaction of `db`. `pool` lends a connection for new ids. `scratch` is as in
// OpenLoneStore.
engine::JudgementCounts RunSecondLevel(Connection& db, Pool& pool, const Channel& channel,
                                       std::optional<uint32_t> batch_id, const std::function<void()>& keep_going,
                                       const std::filesystem::path& scratch = {});
// The same for engine::CorrectResults. Throws InputRefused if that changes the results of a closed day.
engine::CorrectionEffects CorrectResults(Connection& db, Pool& pool, const Channel& channel,
                                         const engine::Correction& correction, const std::function<void()>& keep_going);
// Call it inside a transaction that has locked the channel.
void BreakRuleMatch(Connection& db, Pool& pool, const Channel& channel, int64_t match_id, std::string_view actor,
                    std::string_view reason);

}  // namespace reckon::store
