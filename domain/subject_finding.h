#pragma once

#include <cstdint>
#include <string>

#include "domain/difference.h"

namespace reckon {

// A finding about something other than a match group: a payout, a bank statement, a wallet.
struct SubjectFinding {
  // Names that thing, in at most 800 bytes. A difference keeps its id for as long as its subject is the same.
  std::string subject;
  // It needs a `channel` or an `internal` record to name it, and no fingerprint.
  Finding finding;
};

// Covers the type, the surplus and what the records claim, but neither wording nor where anything was read.
uint64_t FingerprintOf(const Finding& finding);

}  // namespace reckon
