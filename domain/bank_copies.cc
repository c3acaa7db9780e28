#include "domain/bank_copies.h"

#include <algorithm>

namespace reckon {
namespace {

// One statement may say more of an entry than another.
void AbsorbLine(BankLine& kept, const BankLine& copy) {
  if (copy.identity != kept.identity) kept.aliases.push_back(copy.identity);
  kept.aliases.insert(kept.aliases.end(), copy.aliases.begin(), copy.aliases.end());
  kept.is_reversal |= copy.is_reversal;
  kept.is_bank_charge |= copy.is_bank_charge;
  kept.origin.was_collected |= copy.origin.was_collected;
  if (kept.origin.parties.empty()) kept.origin.parties = copy.origin.parties;
  kept.charges_minor = std::max(kept.charges_minor, copy.charges_minor);
  for (const auto field : {&BankLine::customer_ref, &BankLine::text}) {
    if (copy.*field == kept.*field || kept.text.find(copy.*field) != std::string::npos) continue;
    kept.text.append(kept.text.empty() ? "" : " ").append(copy.*field);
  }
}

}  // namespace

void Absorb(BankBooking& kept, BankBooking& copy) {
  AbsorbLine(kept.whole, copy.whole);
  if (kept.parts.empty()) {
    kept.parts = std::move(copy.parts);
  } else if (std::ranges::equal(kept.parts, copy.parts, {}, &BankLine::signed_minor, &BankLine::signed_minor)) {
    for (size_t i = 0; i < kept.parts.size(); ++i) AbsorbLine(kept.parts[i], copy.parts[i]);
  }
}

}  // namespace reckon
