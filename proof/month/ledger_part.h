#pragma once

#include "proof/month/contents.h"

// A channel's ledger.json. It may have millions of postings, so only one of them is held as JSON at a time.
namespace reckon::proof {

void AddLedgerPart(Parts& parts, const std::string& name, LedgerEvidence evidence);
// Throws InputRefused, naming the part.
LedgerEvidence ReadLedgerPart(const Parts& parts, const std::string& name);

// Whether the part would list both alike. It holds a replacement for each byte that is not UTF-8.
bool AreListedAlike(const books::Posting& a, const books::Posting& b);

}  // namespace reckon::proof
