#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>

#include "domain/settlement.h"
#include "engine/judgements.h"
#include "store/channels.h"
#include "store/pool.h"

namespace reckon::store {

struct SettlingChannel {
  const Channel* channel;
  const SettlementRules* rules;
};

struct SettlingBank {
  std::string name;
  absl::TimeZone zone;
};

// Channels that are judged together, because one entry of their bank cannot be the payout of two.
struct Settling {
  // The first holds the differences of the bank's own statements.
  std::vector<SettlingChannel> channels;
  std::optional<SettlingBank> bank;

  std::string LockName() const;
};

// Judges every payout batch, payout and bank statement again, and commits all results at once.
engine::JudgementCounts RunSettlement(Pool& pool, const Settling& settling, const std::filesystem::path& scratch,
                                      const std::function<void()>& keep_going);

// The same inside a transaction, and under the named lock.
engine::JudgementCounts JudgePayouts(Connection& db, Pool& pool, const Settling& settling,
                                     const std::filesystem::path& scratch, const std::function<void()>& keep_going);

// Inside a transaction, and under the named lock: judges them before and after `correct`, which makes the changes of an
// undo or a rebuild. Throws InputRefused if those change a closed day's payouts.
engine::CorrectionEffects CorrectSettlement(Connection& db, Pool& pool, const Settling& settling,
                                            const std::function<engine::Correction()>& correct,
                                            const std::filesystem::path& scratch,
                                            const std::function<void()>& keep_going);

}  // namespace reckon::store
