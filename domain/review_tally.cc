#include "domain/review_tally.h"

#include <algorithm>

namespace reckon {

bool ReviewTally::Add(const Difference& difference, std::string_view tenant) {
  const Finding& finding = difference.finding;
  if (announced_[finding.type]++ < kMostAnnouncedSingly) return true;
  ManyForReview& many = many_[{finding.date, finding.type, std::string(tenant), finding.lead().currency}];
  if (many.count++ == 0 || difference.id < many.first_id) {
    many.first_id = difference.id;
    many.first_version = difference.version;
    many.reason = difference.note;
  }
  many.last_id = std::max(many.last_id, difference.id);
  many.at_risk_minor = CheckedAdd(many.at_risk_minor, finding.AmountAtRiskMinor());
  return false;
}

}  // namespace reckon
