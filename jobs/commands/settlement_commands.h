#pragma once

#include "jobs/commands/commands.h"

// The commands of docs/settlement.md.
namespace reckon::jobs {

Commands PayoutsCommand();
Commands BankCommand();

}  // namespace reckon::jobs
