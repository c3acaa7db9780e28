#pragma once

#include "domain/rules/search.h"

namespace reckon::rules {

// For records that a quote links, but whose amounts or parties do not bear it out: whether the money could as well
// have been meant for another record that is still loose.
bool HasOtherReading(const Link& link, int days, Search& search);

// The link with the credit notes that its one row names, if they are just what that row falls short by.
std::optional<Link> WithCreditNotes(Link link, int days, Search& search);

}  // namespace reckon::rules
