#include "domain/rules/other_readings.h"

#include <algorithm>

namespace reckon::rules {
namespace {

class Readings {
 public:
  Readings(const Link& link, int days, Search& search)
      : link_(link), days_(days), search_(search), loose_(search.loose()), keys_(loose_.rules().keys) {}

  bool AnyOther() {
    Likeness party = Likeness::kSame;
    for (const Place theirs : link_.theirs) {
      for (const Place ours : link_.ours) party = std::min(party, search_.quotes().Find(theirs, ours)->party);
    }
    const int64_t excess = CheckedAdd(loose_.SumOf(link_.theirs), -loose_.SumOf(link_.ours));
    if (excess == 0 && party >= Likeness::kAlike) return false;
    if (WithCreditNotes(link_, days_, search_)) return true;
    const auto any = [](const PlaceList& places, auto test) { return std::ranges::any_of(places, test); };
    const auto fits_another = [this](Place place) { return HasPeerOutside(place, {.party = true, .amount = true}); };
    if (any(link_.theirs, fits_another) || (party == Likeness::kDifferent && any(link_.ours, fits_another)))
      return true;
    if (excess == 0 && party == Likeness::kUnknown) return false;
    if (party < Likeness::kAlike && any(link_.ours, [this](Place ours) { return MayBeSwapped(ours); })) return true;
    if (excess == 0) return false;
    if (party < Likeness::kAlike && ComeFromSeveralParties()) return true;
    return excess > 0 && any(link_.theirs, [this](Place theirs) { return MayCoverMore(theirs); });
  }

 private:
  bool IsOutside(Place place) const {
    return !loose_.IsTaken(place) &&
           !std::ranges::binary_search(loose_.IsTheirs(place) ? link_.theirs : link_.ours, place);
  }

  bool HasPeerOutside(Place place, Likes likes) {
    const Peers peers = search_.PeersOf(place, likes, days_);
    return peers.crowded || std::ranges::any_of(peers.places, [&](Place peer) {
             const auto [theirs, ours] = loose_.IsTheirs(place) ? std::pair(place, peer) : std::pair(peer, place);
             return IsOutside(peer) && !IsSpokenFor(peer) &&
                    Written(loose_[theirs], keys_).LikenessTo(loose_[ours].party) >= Likeness::kAlike;
           });
  }

  // Some other record of its own party names it.
  bool IsSpokenFor(Place place) const {
    constexpr size_t kMostLookedAt = 8;
    if (loose_.IsTheirs(place)) return false;
    const auto naming = search_.quotes().Of(place, days_);
    return std::ranges::any_of(naming.first(std::min(naming.size(), kMostLookedAt)), [&](const KeyIndex::Entry& entry) {
      const Quote& quote = *search_.quotes().Find(entry.place, place);
      return IsOutside(entry.place) && quote.strength >= Strength::kLong && quote.party >= Likeness::kAlike;
    });
  }

  // With two digits swapped, the reference is that of a record of just the amount that was paid.
  bool MayBeSwapped(Place ours) const {
    constexpr size_t kMostLookedAt = 8;
    for (const std::string& swapped : Reference(ReferencesOf(loose_[ours], keys_).front()).Swaps()) {
      const auto holders = search_.quotes().Spelt(swapped, ours, days_);
      for (const KeyIndex::Entry& other : holders.first(std::min(holders.size(), kMostLookedAt))) {
        const auto could_pay_it = [&](Place theirs) {
          return loose_.AmountOf(theirs) == loose_.AmountOf(other.place) &&
                 Written(loose_[theirs], keys_).LikenessTo(loose_[other.place].party) != Likeness::kDifferent;
        };
        if (IsOutside(other.place) && std::ranges::any_of(link_.theirs, could_pay_it)) return true;
      }
    }
    return false;
  }

  bool ComeFromSeveralParties() const {
    const PartyName first(loose_[link_.theirs.front()].party);
    return std::ranges::any_of(link_.theirs, [&](Place theirs) {
      return first.CompareWith(PartyName(loose_[theirs].party)) == Likeness::kDifferent;
    });
  }

  // What is too much may be for a record that the text names, or for another of that party.
  bool MayCoverMore(Place theirs) {
    const auto names_more = [this](const Quote& q) { return q.strength == Strength::kClear && IsOutside(q.ours); };
    if (std::ranges::any_of(search_.quotes().By(theirs), names_more)) return true;
    // Far too much, and not just rounded up.
    constexpr int64_t kRoundingShare = 50;
    const int64_t owed = loose_.SumOf(link_.ours);
    return CheckedAdd(loose_.AmountOf(theirs), -owed) > owed / kRoundingShare &&
           HasPeerOutside(theirs, {.party = true});
  }

  const Link& link_;
  const int days_;
  Search& search_;
  const LooseRecords& loose_;
  const KeyRules& keys_;
};

}  // namespace

bool HasOtherReading(const Link& link, int days, Search& search) { return Readings(link, days, search).AnyOther(); }

std::optional<Link> WithCreditNotes(Link link, int days, Search& search) {
  const LooseRecords& loose = search.loose();
  const Place theirs = link.theirs.front();
  const int64_t shortfall = CheckedAdd(loose.SumOf(link.ours), -loose.AmountOf(theirs));
  if (link.theirs.size() > 1 || shortfall <= 0 || loose[theirs].kind != Kind::kPayment) return std::nullopt;
  PlaceList notes;
  for (const Quote& quote : search.quotes().OfRefundsBy(theirs, days)) {
    const bool is_meant = quote.party >= Likeness::kAlike || quote.is_deliberate;
    if (is_meant && !loose.IsTaken(quote.ours) && loose[quote.ours].kind == Kind::kRefund) notes.push_back(quote.ours);
  }
  if (loose.SumOf(notes) != shortfall) {
    const auto one = std::ranges::find(notes, shortfall, [&](Place note) { return loose.AmountOf(note); });
    if (one == notes.end()) return std::nullopt;
    notes = PlaceList{*one};
  }
  link.ours.insert(link.ours.end(), notes.begin(), notes.end());
  std::ranges::sort(link.ours);
  return link;
}

}  // namespace reckon::rules
