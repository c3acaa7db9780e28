#pragma once

#include "domain/surplus.h"
#include "operations/access.h"

// The write-off limit holds for all that a person writes off alone within 24 hours, in each currency, on any channel.
// It also holds for what they match by hand, `matched_minor`, in a sum of its own.
// What a second person approves does not count. Amounts are sizes, and never negative.
namespace reckon::operations {

// As things stand. It takes no lock, and counts nothing.
bool MayWriteOffAlone(const Config& config, store::Connection& db, const Caller& caller, const Amounts& amounts_minor,
                      const Amounts& matched_minor = {});

// Inside the transaction that writes them off, after it has locked the differences: counts the amounts, if the caller
// may write them off alone. Otherwise it takes a second person, and a caller who cannot ask for one gets
// Unauthenticated.
[[nodiscard]] bool TryWriteOffAlone(const Config& config, store::Connection& db, const Caller& caller,
                                    const Amounts& amounts_minor, const Amounts& matched_minor = {});

}  // namespace reckon::operations
