#pragma once

#include "operations/decisions.h"

// Opening again what a person has closed: `unmatch` for a match by hand, and `reopen` for `ignore` and `fixed`.
namespace reckon::operations {

// Why `reopen` is not possible, if it is not. It does not look at closed or sealed days.
std::optional<std::string> ObjectionToReopening(store::Connection& db, const Difference& difference);

// Throws DiffConflict if there is no such decision that stands, and InputRefused if a day of its records is closed.
void TakeDecisionBack(Resources& resources, const store::Channel& channel, const Caller& caller,
                      const Resolution& resolution);

}  // namespace reckon::operations
