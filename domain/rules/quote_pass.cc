#include "domain/rules/quote_pass.h"

#include <algorithm>

#include "domain/rules/other_readings.h"

namespace reckon::rules {
namespace {

constexpr std::array kStrengths = {Strength::kImplied, Strength::kFaint, Strength::kShort, Strength::kLong,
                                   Strength::kClear};

// Two of our records that the same words name are rivals, and not a list.
bool HasRivals(std::span<const Quote> quotes) {
  absl::InlinedVector<std::pair<uint16_t, uint16_t>, 8> runs;
  for (const Quote& quote : quotes) {
    if (quote.extent != Extent::kWhole) runs.emplace_back(quote.first, quote.last);
  }
  std::ranges::sort(runs);
  return std::ranges::adjacent_find(runs) != runs.end();
}

PlaceList PlacesOf(std::span<const Quote> quotes) {
  PlaceList places;
  for (const Quote& quote : quotes) places.push_back(quote.ours);
  return places;
}

}  // namespace

bool QuotePass::IsUsable(const Quote& quote, Place theirs) const {
  return !loose_.IsTaken(quote.ours) && !loose_.IsTaken(theirs) && Passes(quote.party, rule_.party) &&
         loose_.DaysBetween(theirs, quote.ours) <= rule_.days &&
         (rule_.reference == ReferenceTest::kInText || quote.is_reference) && IsEnough(quote, true);
}

// The less that the party and the amount bear a quote out, the stronger it must be.
bool QuotePass::IsEnough(const Quote& quote, bool amounts_agree) const {
  if (rule_.reference == ReferenceTest::kNormalised) return true;
  if (quote.party >= Likeness::kAlike) return amounts_agree || quote.is_reference || quote.strength >= Strength::kShort;
  if (rule_.action == RuleAction::kSuggest) return quote.strength >= Strength::kShort;
  if (amounts_agree && quote.is_deliberate) return true;
  if (quote.party == Likeness::kDifferent) return quote.is_deliberate && quote.strength == Strength::kClear;
  return quote.strength >= (amounts_agree ? Strength::kLong : Strength::kClear);
}

QuotePass::QuoteList QuotePass::UsableQuotes(Place theirs) const {
  QuoteList usable;
  for (const Quote& quote : search_.quotes().By(theirs)) {
    if (IsUsable(quote, theirs)) usable.push_back(quote);
  }
  return usable;
}

// A rule for any amount still tells a payment in full from a part.
bool QuotePass::SumFits(Place theirs, const PlaceList& ours) const {
  if (rule_.amount == AmountTest::kAny) return loose_.AmountOf(theirs) == loose_.SumOf(ours);
  return rule_.AmountsFit(loose_.AmountOf(theirs), loose_.SumOf(ours), loose_.CurrencyOf(theirs));
}

QuotePass::Claim QuotePass::ClaimOf(Place theirs) const {
  QuoteList quotes = UsableQuotes(theirs);
  if (quotes.empty()) return {};
  // Weak quotes count if the sum bears them out. Otherwise they are dropped, until only the strongest are left.
  const Strength strongest = std::ranges::max(quotes, {}, &Quote::strength).strength;
  if (strongest == Strength::kImplied) return {};
  for (const Strength weakest : kStrengths) {
    if (weakest > strongest) break;
    quotes.erase(std::ranges::remove_if(quotes, [&](const Quote& q) { return q.strength < weakest; }).begin(),
                 quotes.end());
    if (!HasRivals(quotes) && SumFits(theirs, PlacesOf(quotes))) return {Claim::Sort::kFull, PlacesOf(quotes)};
  }
  PlaceList fitting;
  for (const Quote& quote : quotes) {
    if (SumFits(theirs, {quote.ours})) fitting.push_back(quote.ours);
  }
  if (!fitting.empty()) return {fitting.size() == 1 ? Claim::Sort::kFull : Claim::Sort::kOneOf, fitting};
  return {HasRivals(quotes) ? Claim::Sort::kOneOf : Claim::Sort::kPartial, PlacesOf(quotes)};
}

void QuotePass::CountClaims() {
  claims_.resize(loose_.size());
  instalment_for_.resize(loose_.size());
  const bool any_amount = rule_.amount == AmountTest::kAny;
  for (Place place = 0; place < loose_.size(); ++place) {
    const Claim claim = ClaimOf(place);
    const bool partial = claim.sort == Claim::Sort::kPartial;
    // Where any amount will do, a second payment in full is one more instalment.
    if (claim.ours.size() == 1 && (partial || any_amount)) {
      if (partial && any_amount && !IsEnough(*search_.quotes().Find(place, claim.ours.front()), false)) continue;
      Claims& claims = claims_[claim.ours.front()];
      ++claims.instalments;
      claims.instalments_minor = CheckedAdd(claims.instalments_minor, loose_.AmountOf(place));
      instalment_for_[place] = claim.ours.front();
    } else if (!partial || any_amount) {
      for (const Place ours : claim.ours) ++claims_[ours].others;
    }
  }
}

bool QuotePass::InstalmentsFit(Place ours) const {
  const Claims& claims = claims_[ours];
  return claims.instalments > 0 &&
         rule_.AmountsFit(claims.instalments_minor, loose_.AmountOf(ours), loose_.CurrencyOf(ours));
}

std::optional<Link> QuotePass::WholeLinkOf(Place theirs) const {
  if (instalment_for_[theirs]) return std::nullopt;
  const Claim claim = ClaimOf(theirs);
  const auto is_enough = [&](Place ours) { return IsEnough(*search_.quotes().Find(theirs, ours), false); };
  const bool fits =
      claim.sort == Claim::Sort::kFull || (claim.sort == Claim::Sort::kPartial && rule_.amount == AmountTest::kAny &&
                                           std::ranges::all_of(claim.ours, is_enough));
  if (!fits || (claim.ours.size() > 1 && !rule_.one_to_many)) return std::nullopt;
  const auto has_rival = [&](Place ours) { return claims_[ours].others > 1 || InstalmentsFit(ours); };
  return std::ranges::any_of(claim.ours, has_rival) ? std::nullopt : std::optional(Link{{theirs}, claim.ours});
}

std::optional<Link> QuotePass::InstalmentsOf(Place ours) const {
  const Claims& claims = claims_[ours];
  if (claims.others > 0 || !InstalmentsFit(ours) || (claims.instalments > 1 && !rule_.many_to_one)) return std::nullopt;
  Link link{.ours = {ours}};
  for (const KeyIndex::Entry& entry : search_.quotes().Of(ours, rule_.days)) {
    if (instalment_for_[entry.place] == ours) link.theirs.push_back(entry.place);
  }
  return link;
}

std::optional<Link> QuotePass::MatchAt(Place place) {
  if (claims_.empty()) CountClaims();
  auto link = loose_.IsTheirs(place) ? WholeLinkOf(place) : InstalmentsOf(place);
  if (link && rule_.reference == ReferenceTest::kInText && HasOtherReading(*link, rule_.days, search_)) link.reset();
  return link;
}

Doubt QuotePass::DoubtAbout(const Link& link) {
  if (SumOfOurs(link, loose_) != loose_.SumOf(link.ours)) return Doubt::kCreditNote;
  if (HasOtherReading(link, rule_.days, search_)) return Doubt::kMayMeanAnother;
  const bool has_rival = UsableQuotes(link.theirs.front()).size() > link.ours.size() ||
                         search_.quotes().Of(link.ours.front(), rule_.days).size() > link.theirs.size();
  return has_rival ? Doubt::kRival : Doubt::kNone;
}

std::vector<Link> QuotePass::OptionsFor(Place place, size_t most) {
  constexpr size_t kMostLookedAt = 50;
  std::vector<Link> options;
  if (loose_.IsTheirs(place) && search_.quotes().By(place).empty()) return options;
  const auto add = [&](Link link) {
    if (rule_.AmountsFit(loose_.SumOf(link.theirs), SumOfOurs(link, loose_), loose_.CurrencyOf(place)))
      options.push_back(std::move(link));
  };
  const auto add_pair = [&](Place theirs, const Quote& quote) {
    if (IsEnough(quote, loose_.AmountOf(theirs) == loose_.AmountOf(quote.ours))) add({{theirs}, {quote.ours}});
  };
  if (loose_.IsTheirs(place)) {
    const Claim claim = ClaimOf(place);
    if (rule_.one_to_many && claim.ours.size() > 1 && claim.sort != Claim::Sort::kOneOf) add({{place}, claim.ours});
    if (rule_.one_to_many && claim.sort == Claim::Sort::kPartial) {
      if (auto net = WithCreditNotes({{place}, claim.ours}, rule_.days, search_)) add(*std::move(net));
    }
    for (const Quote& quote : UsableQuotes(place)) add_pair(place, quote);
  } else {
    const auto naming = search_.quotes().Of(place, rule_.days);
    Link all{.ours = {place}};
    for (const KeyIndex::Entry& entry : naming.first(std::min(naming.size(), kMostLookedAt))) {
      const Quote& quote = *search_.quotes().Find(entry.place, place);
      if (!IsUsable(quote, entry.place)) continue;
      add_pair(entry.place, quote);
      if (IsEnough(quote, false)) all.theirs.push_back(entry.place);
    }
    if (rule_.many_to_one && all.theirs.size() > 1) add(std::move(all));
  }
  std::ranges::stable_sort(options, {}, [&](const Link& link) {
    return std::pair(std::abs(CheckedAdd(loose_.SumOf(link.theirs), -SumOfOurs(link, loose_))),
                     loose_.TimeBetween(link.theirs.front(), link.ours.front()));
  });
  options.resize(std::min(options.size(), most));
  return options;
}

}  // namespace reckon::rules
