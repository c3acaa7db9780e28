#pragma once

#include "config/config.h"
#include "domain/open_money.h"
#include "store/connection.h"

namespace reckon {

// Whether an undo or a rebuild that clears these open differences needs a second person. `withdraws_evidence` is set
// if it takes away a statement or a bank's file.
bool TakesTwoPeople(const Config& config, store::Connection& db, const OpenMoney& cleared, bool withdraws_evidence);

}  // namespace reckon
