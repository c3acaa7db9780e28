#pragma once

#include "domain/rules/search.h"

namespace reckon::rules {

// What speaks for a link and against it, in a few words for people.
std::string EvidenceFor(const Link& link, const Rule& rule, Search& search);
// To follow the evidence. Empty for no doubt.
std::string WhyNotMatched(Doubt doubt);
std::string EvidenceForSettingAside(const RuleFilter& only);

}  // namespace reckon::rules
