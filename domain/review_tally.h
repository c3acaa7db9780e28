#pragma once

#include <map>
#include <string>
#include <tuple>

#include "domain/difference.h"

namespace reckon {

// Of each type, one judging or repair pass announces so many differences with an event each.
inline constexpr int64_t kMostAnnouncedSingly = 10'000;

// How many of each type have been announced, in either way.
using AnnouncedCounts = std::map<DiffType, int64_t>;

// Differences that have come to need people, and share one event.
struct ManyForReview {
  struct Likeness {
    ReconDate date;
    DiffType type = DiffType::kChannelOnly;
    std::string tenant;
    Currency currency;

    bool operator<(const Likeness& other) const {
      return std::tie(date, type, tenant, currency) < std::tie(other.date, other.type, other.tenant, other.currency);
    }
  };

  int64_t count = 0;
  int64_t at_risk_minor = 0;
  // These three are those of the one with the lowest id.
  int64_t first_id = 0;
  int64_t first_version = 0;
  std::string reason;
  int64_t last_id = 0;
};

// Decides which of one transaction's differences get an event of their own, and adds up the others.
class ReviewTally {
 public:
  explicit ReviewTally(AnnouncedCounts announced_before = {}) : announced_(std::move(announced_before)) {}

  // Returns whether it is to have an event of its own. If not, it is counted in `many`.
  bool Add(const Difference& difference, std::string_view tenant);

  const std::map<ManyForReview::Likeness, ManyForReview>& many() const { return many_; }

 private:
  AnnouncedCounts announced_;
  std::map<ManyForReview::Likeness, ManyForReview> many_;
};

}  // namespace reckon
