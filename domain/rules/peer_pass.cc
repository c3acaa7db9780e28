#include "domain/rules/peer_pass.h"

#include <algorithm>
#include <limits>

namespace reckon::rules {
namespace {

constexpr size_t kAll = std::numeric_limits<size_t>::max();
// A payment that came more days before our record is rather for an earlier one.
constexpr int kMostDaysAhead = 7;

}  // namespace

std::optional<Link> PeerPass::MatchAt(Place place) {
  if (!loose_.IsTheirs(place) && !rule_.many_to_one) return std::nullopt;
  const Fitting single = FittingPeers(place, Amounts::kEach, 2, false);
  if (single.places.size() == 1 && loose_.IsTheirs(place) && IsOnlyPeerOfAll(place, single, Amounts::kEach))
    return LinkOf(place, single.places);
  // One that fits alone is a rival to any sum.
  if (!AllowsSeveralFor(place) || (!single.places.empty() && rule_.amount != AmountTest::kAny)) return std::nullopt;
  const Fitting all = FittingPeers(place, Amounts::kSummed, kAll, false);
  if (all.places.size() < 2) return std::nullopt;
  Link link = LinkOf(place, all.places);
  return SumsFit(link) && IsOnlyPeerOfAll(place, all, Amounts::kSummed) ? std::optional(link) : std::nullopt;
}

std::vector<Link> PeerPass::OptionsFor(Place place, size_t most) {
  std::vector<Link> options;
  if (AllowsSeveralFor(place)) {
    const Fitting all = FittingPeers(place, Amounts::kSummed, kAll, false);
    if (all.places.size() > 1 && SumsFit(LinkOf(place, all.places))) options.push_back(LinkOf(place, all.places));
  }
  for (const Place peer : FittingPeers(place, Amounts::kEach, most, true).places)
    options.push_back(LinkOf(place, {peer}));
  return options;
}

Doubt PeerPass::DoubtAbout(const Link& link) {
  const Place theirs = link.theirs.front();
  Written written(loose_[theirs], loose_.rules().keys);
  const Doubt doubt = FitOf(written, theirs, link.ours.front()).value_or(Doubt::kNone);
  if (doubt != Doubt::kNone) return doubt;
  return MatchAt(link.theirs.size() == 1 ? theirs : link.ours.front()) ? Doubt::kNone : Doubt::kRival;
}

bool PeerPass::IsOnlyPeerOfAll(Place place, const Fitting& peers, Amounts amounts) {
  return !peers.in_doubt && std::ranges::all_of(peers.places, [&](Place peer) {
    const Fitting back = FittingPeers(peer, amounts, 2, false);
    return !back.in_doubt && back.places == PlaceList{place};
  });
}

PeerPass::Fitting PeerPass::FittingPeers(Place place, Amounts amounts, size_t most, bool even_in_doubt) {
  const bool by_reference = rule_.reference == ReferenceTest::kOther;
  const Likes likes = {.other_reference = by_reference,
                       .party = !by_reference && rule_.party == PartyTest::kSame,
                       .amount = amounts == Amounts::kEach && rule_.NeedsEqualAmounts()};
  const Peers peers = search_.PeersOf(place, likes, rule_.days);
  Fitting fitting{.in_doubt = peers.crowded};
  if (peers.crowded && !even_in_doubt) return fitting;
  std::optional<Written> written;
  for (const Place peer : peers.places) {
    const auto [theirs, ours] = loose_.IsTheirs(place) ? std::pair(place, peer) : std::pair(peer, place);
    if (amounts == Amounts::kEach && !SumsFit({{theirs}, {ours}})) continue;
    if (!written || theirs != place) written.emplace(loose_[theirs], loose_.rules().keys);
    const auto doubt = FitOf(*written, theirs, ours);
    if (!doubt) continue;
    fitting.in_doubt |= doubt != Doubt::kNone;
    fitting.places.push_back(peer);
    if (fitting.places.size() == most) break;
  }
  return fitting;
}

std::optional<Doubt> PeerPass::FitOf(Written& written, Place theirs, Place ours) {
  const KeyRules& keys = loose_.rules().keys;
  const RecordView our_record = loose_[ours];
  const Likeness party = rule_.party == PartyTest::kAny ? Likeness::kUnknown : written.LikenessTo(our_record.party);
  if (!Passes(party, rule_.party)) return std::nullopt;
  const std::string_view their_other = OtherReference(written.record(), keys);
  const std::string_view our_other = OtherReference(our_record, keys);
  if (rule_.reference == ReferenceTest::kOther)
    return their_other == our_other ? std::optional(Doubt::kNone) : std::nullopt;

  const auto doubt = rule_.reference == ReferenceTest::kMistyped
                         ? FitOfMistyped(written, theirs, our_record)
                         : DoubtWithoutReference(written, theirs, ours, our_record);
  if (doubt != Doubt::kNone) return doubt;
  if (rule_.reference == ReferenceTest::kNone && party != Likeness::kSame) return Doubt::kPartyUnsure;
  if (!their_other.empty() && !our_other.empty() && their_other != our_other) return Doubt::kOtherReferencesDiffer;
  const bool is_early = loose_.rules().payers_choose_references && loose_.DaysFrom(theirs, ours) > kMostDaysAhead;
  return is_early ? Doubt::kPaidBeforeIssued : Doubt::kNone;
}

std::optional<Doubt> PeerPass::FitOfMistyped(Written& written, Place theirs, const RecordView& ours) {
  const auto mistyping = MistypingOf(ours, loose_.rules().keys, written.remittance());
  if (!mistyping) return std::nullopt;
  if (rule_.action == RuleAction::kSuggest) return Doubt::kNone;
  const auto quotes = search_.quotes().By(theirs);
  // What was written may be no slip, if it names a record of the same party that it could be meant for.
  const auto may_be_meant = [&](const Quote& quote) {
    return quote.party >= Likeness::kAlike && quote.strength > Strength::kFaint &&
           (!loose_.IsTaken(quote.ours) || loose_.AmountOf(quote.ours) == loose_.AmountOf(theirs));
  };
  // The payer's other invoices may be paid and out of sight. Only a number that is another party's is none of them.
  const auto is_anothers = [&, words = *mistyping](const Quote& quote) {
    return quote.party == Likeness::kDifferent && quote.first <= words.first && quote.last >= words.last;
  };
  const bool in_doubt = std::ranges::any_of(quotes, may_be_meant) ||
                        (mistyping->keeps_shape && std::ranges::none_of(quotes, is_anothers));
  return in_doubt ? Doubt::kMayMeanAnother : Doubt::kNone;
}

Doubt PeerPass::DoubtWithoutReference(Written& written, Place theirs, Place ours, const RecordView& our_record) {
  if (rule_.action == RuleAction::kSuggest) return Doubt::kNone;
  const Quotes& quotes = search_.quotes();
  const auto names_another = [&](const Quote& quote) {
    return quote.ours != ours &&
           quote.strength >= (quote.party >= Likeness::kAlike ? Strength::kShort : Strength::kClear);
  };
  const auto is_contradicted = [&] {
    const Reference reference(ReferencesOf(our_record, loose_.rules().keys).front());
    return quotes.Find(theirs, ours) == nullptr && reference.IsContradictedBy(written.remittance());
  };
  const auto is_better_claim = [&](const KeyIndex::Entry& entry) {
    return entry.place != theirs && static_cast<Strength>(entry.tag) == Strength::kClear &&
           !loose_.IsTaken(entry.place) && loose_.AmountOf(entry.place) == loose_.AmountOf(ours);
  };
  if (std::ranges::any_of(quotes.By(theirs), names_another) || is_contradicted()) return Doubt::kMayMeanAnother;
  return std::ranges::any_of(quotes.Of(ours, rule_.days), is_better_claim) ? Doubt::kNamedByAnother : Doubt::kNone;
}

Link PeerPass::LinkOf(Place place, PlaceList others) const {
  std::ranges::sort(others);
  return loose_.IsTheirs(place) ? Link{{place}, std::move(others)} : Link{std::move(others), {place}};
}

bool PeerPass::SumsFit(const Link& link) const {
  return rule_.AmountsFit(loose_.SumOf(link.theirs), loose_.SumOf(link.ours), loose_.CurrencyOf(link.ours.front()));
}

}  // namespace reckon::rules
