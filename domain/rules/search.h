#pragma once

#include <map>

#include "domain/rules/quotes.h"

namespace reckon::rules {

using PlaceList = absl::InlinedVector<Place, 4>;

// Records that may belong together, each side in order of place.
struct Link {
  PlaceList theirs;
  PlaceList ours;
};

// Why a link is only suggested.
enum class Doubt : uint8_t {
  kNone,
  kRival,
  kMayMeanAnother,
  kNamedByAnother,
  kPaidBeforeIssued,
  kPartyUnsure,
  kOtherParty,
  kOtherReferencesDiffer,
  kTooManyDays,
  kCreditNote,
};

inline int DaysSpannedBy(const Link& link, const LooseRecords& loose) {
  return loose.DaysBetween(std::min(link.theirs.front(), link.ours.front()),
                           std::max(link.theirs.back(), link.ours.back()));
}

// Credit notes, which only a suggestion can hold, count against the invoices.
int64_t SumOfOurs(const Link& link, const LooseRecords& loose);

// Whether its records are near enough to each other for the rule, and are those that the rule is for.
bool IsWithin(const Link& link, const Rule& rule, const LooseRecords& loose);

// What two records must have in common to be looked at together.
struct Likes {
  bool other_reference = false;
  bool party = false;
  bool amount = false;

  auto operator<=>(const Likes&) const = default;
};

struct Peers {
  // The nearest in time first.
  absl::InlinedVector<Place, 8> places;
  // There are too many to look at each, so `places` has only the nearest few.
  bool crowded = false;
};

// Finds the records that may belong with one. Each of its indexes is made when it is first needed.
class Search {
 public:
  // `days` is the widest window of the rules.
  Search(LooseRecords& loose, int days) : loose_(loose), days_(days) {}

  const LooseRecords& loose() const { return loose_; }
  const Quotes& quotes();
  // The other side's records that no rule has taken. With `likes.party`, their names are only likely to be the same.
  Peers PeersOf(Place place, Likes likes, int days);
  // Only at the end of a pass, so that no decision of a pass depends on another.
  void Take(std::span<const Place> places);

 private:
  void ReadParties();
  absl::InlinedVector<uint64_t, 4> KeysOf(Place place, Likes likes, bool of_theirs);
  const KeyIndex& IndexBy(Likes likes);

  LooseRecords& loose_;
  const int days_;
  std::optional<Quotes> quotes_;
  std::vector<uint32_t> party_keys_;
  std::vector<uint32_t> party_starts_;
  std::map<Likes, KeyIndex> indexes_;
};

}  // namespace reckon::rules
