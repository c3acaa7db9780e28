#pragma once

#include <array>
#include <variant>

#include "domain/causes/fee_rates.h"
#include "domain/causes/traits.h"

namespace reckon::causes {

// The keys of TraitsOf, and then zeros.
using TraitKeys = std::array<uint64_t, kMostTraits>;

struct FeeClue {
  FeePoint point;
  // A hash, or zero for none.
  uint64_t method = 0;
};

// A record without a counterpart. The hashes find one of equal kind and amount whose reference is only spelled
// differently.
struct LoneClue {
  Side side = Side::kChannel;
  Instant time;
  uint64_t any_case = 0;
  // The reference's longest number, or zero for none; and all that stands around that.
  uint64_t number = 0;
  uint64_t around_number = 0;
};

// A payment that the statement has as paid, and our record has not.
struct UnpaidClue {
  Instant time;
  // The key of its only trait.
  uint64_t status_pair = 0;
};

// The little that is kept of a difference while its cause is sought.
struct Clue {
  int64_t diff_id = 0;
  ReconDate date;
  DiffType type = DiffType::kChannelOnly;
  Currency currency;
  // Of our record, where that is at risk in a currency of its own.
  Currency second_currency;
  int64_t at_risk_minor = 0;
  int64_t second_at_risk_minor = 0;
  // The key of PartyOf, or zero.
  uint64_t party = 0;
  std::variant<TraitKeys, FeeClue, LoneClue, UnpaidClue> detail;
};

Clue ClueOf(int64_t diff_id, const Finding& finding);

// These give the text behind a clue's hashes.
std::string_view MethodOf(const Finding& finding);
std::string_view ReferenceOf(const Finding& lone);

}  // namespace reckon::causes
