#pragma once

#include "domain/rules/search.h"

namespace reckon::rules {

// A rule that goes by which of our references the statement's records name.
class QuotePass {
 public:
  QuotePass(Search& search, const Rule& rule) : search_(search), loose_(search.loose()), rule_(rule) {}

  // The link that is beyond doubt, if there is one. Of its records, only one gives it.
  std::optional<Link> MatchAt(Place place);
  // What would fit if there were no rivals, the likeliest first.
  std::vector<Link> OptionsFor(Place place, size_t most);
  // About one of those.
  Doubt DoubtAbout(const Link& link);

 private:
  // What one record of the statement is taken to be for.
  struct Claim {
    enum class Sort : uint8_t { kNone, kFull, kPartial, kOneOf };
    Sort sort = Sort::kNone;
    PlaceList ours;
  };
  // The claims on one of our records.
  struct Claims {
    // The partial ones that are for nothing else, and their sum.
    int64_t instalments_minor = 0;
    uint32_t instalments = 0;
    // Those that are, or may be, for all of it.
    uint32_t others = 0;
  };
  using QuoteList = absl::InlinedVector<Quote, 4>;

  QuoteList UsableQuotes(Place theirs) const;
  bool IsUsable(const Quote& quote, Place theirs) const;
  bool IsEnough(const Quote& quote, bool amounts_agree) const;
  bool SumFits(Place theirs, const PlaceList& ours) const;
  Claim ClaimOf(Place theirs) const;
  void CountClaims();
  bool InstalmentsFit(Place ours) const;
  std::optional<Link> WholeLinkOf(Place theirs) const;
  std::optional<Link> InstalmentsOf(Place ours) const;

  Search& search_;
  const LooseRecords& loose_;
  const Rule& rule_;
  // Both by place, and empty until a match is asked for.
  std::vector<Claims> claims_;
  std::vector<std::optional<Place>> instalment_for_;
};

}  // namespace reckon::rules
