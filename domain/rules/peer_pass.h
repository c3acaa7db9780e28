#pragma once

#include "domain/rules/search.h"

namespace reckon::rules {

// A rule that goes by what records have in common: the other reference, the party or the amount.
class PeerPass {
 public:
  PeerPass(Search& search, const Rule& rule) : search_(search), loose_(search.loose()), rule_(rule) {}

  // The link that is beyond doubt, if there is one. Of its records, only one gives it.
  std::optional<Link> MatchAt(Place place);
  // What would fit if there were no rivals, the likeliest first.
  std::vector<Link> OptionsFor(Place place, size_t most);
  // About one of those.
  Doubt DoubtAbout(const Link& link);

 private:
  enum class Amounts : uint8_t { kEach, kSummed };
  struct Fitting {
    PlaceList places;
    bool in_doubt = false;
  };

  Fitting FittingPeers(Place place, Amounts amounts, size_t most, bool even_in_doubt);
  // Empty if they do not fit at all. With a doubt, they still are rivals to other pairs.
  std::optional<Doubt> FitOf(Written& written, Place theirs, Place ours);
  std::optional<Doubt> FitOfMistyped(Written& written, Place theirs, const RecordView& ours);
  Doubt DoubtWithoutReference(Written& written, Place theirs, Place ours, const RecordView& our_record);
  bool IsOnlyPeerOfAll(Place place, const Fitting& peers, Amounts amounts);
  bool AllowsSeveralFor(Place place) const { return loose_.IsTheirs(place) ? rule_.one_to_many : rule_.many_to_one; }
  Link LinkOf(Place place, PlaceList others) const;
  bool SumsFit(const Link& link) const;

  Search& search_;
  const LooseRecords& loose_;
  const Rule& rule_;
};

}  // namespace reckon::rules
