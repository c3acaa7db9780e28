#pragma once

#include "jobs/commands/commands.h"

// The commands of docs/settlement.md.
namespace reckon::jobs {

Commands PayoutsCommand();
Commands BankCommand();
Commands JournalsCommand();

}  // namespace reckon::jobs
