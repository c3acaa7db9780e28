#pragma once

#include <string_view>
#include <vector>

#include "statements/format.h"

namespace reckon::statements {

// Whether one line of `text` holds all the words, in any letter case, as a header does.
bool HasLineWith(std::string_view text, const std::vector<std::string_view>& words);

// Refuses a report that people download in place of the one that Reckon reads, and says which to take.
// `head` is the start of the file in UTF-8. `format` is the one it is read as, or null if that is to be recognised.
void RefuseLookAlike(std::string_view head, const Format* format);
// That report has the shape of a settlement report, but lists rows that move no money too, and gives each a status.
[[noreturn]] void RefusePaypalTrr();

}  // namespace reckon::statements
