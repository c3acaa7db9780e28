#pragma once

#include <absl/time/time.h>

#include <optional>
#include <string_view>

#include "statements/time_spelling.h"

namespace reckon::statements {

// Seconds east of UTC, for an abbreviation such as CEST. None for one that stands for several zones, as CST and IST do.
std::optional<int> OffsetOfAbbreviation(std::string_view name);

// The zone that a file names: by an IANA name, an offset such as +08:00 or GMT+8, or an abbreviation.
// An abbreviation that `home` uses has the meaning that it has there.
std::optional<absl::TimeZone> ZoneNamed(std::string_view name, absl::TimeZone home);

// A time that ends in an abbreviation, as 10:00:00 CEST does. An offset before that counts first.
std::optional<WrittenTime> ParseWithAbbreviation(std::string_view text, DateOrder order, absl::TimeZone home);

}  // namespace reckon::statements
