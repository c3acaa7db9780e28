#pragma once

#include "config/settlement_config.h"
#include "resources/resources.h"
#include "store/settlement_run.h"

namespace reckon {

// Why the payouts into this bank, which may be null, cannot be judged. Its channels are judged together: with one left
// out, another's payout could be taken to have arrived with the first one's money. The caller vouches for `except`.
std::optional<std::string> ProblemWithBank(Resources& resources, const BankConfig* bank, std::string_view except = {});

// The channel, which must have a `settlement` table, with all that pay into its bank.
store::Settling SettlingOf(Resources& resources, const store::Channel& channel);

}  // namespace reckon
