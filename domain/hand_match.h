#pragma once

#include <span>

#include "domain/difference.h"

// A match by hand: one-sided differences that a person closes together.
namespace reckon {

inline constexpr size_t kMostInHandMatch = 1000;

bool IsOneSided(const Finding& finding);

// The sums are signed, with money in positive.
struct MatchSums {
  Currency currency;
  int64_t channel_minor = 0;
  int64_t internal_minor = 0;
  // The money that the match takes out of doubt: that of the larger side, with nothing netted.
  int64_t at_risk_minor = 0;

  // How much more the merchant got than its records say.
  int64_t RemainderMinor() const { return CheckedAdd(channel_minor, -internal_minor); }
};

// Why these cannot be matched with each other, if they cannot.
std::optional<std::string> ObjectionToMatch(std::span<const Difference> members);
// Throws DiffConflict if there is such an objection.
MatchSums SumUpMatch(std::span<const Difference> members);

// The member whose journals book the remainder: the statement's oldest.
const Difference& BearerOfRemainder(std::span<const Difference> members);
// What is booked for a remainder is what would be for an AMOUNT_MISMATCH of that size.
Finding RemainderAsFinding(const Finding& bearer, int64_t remainder_minor);

// The step that opens a member again. `days` are those on which its records lie now, since they may have moved
// while it was closed.
DiffChange TakeBack(Difference member, std::span<const ReconDate> days, std::string reason, std::string_view actor);

}  // namespace reckon
