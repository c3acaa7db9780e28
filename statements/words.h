#pragma once

#include <string_view>

// Labels are compared as a person reads them. The case of ASCII letters plays no part, and neither does the kind or
// number of blanks between two words: spreadsheets and web pages often write a no-break space there.
namespace reckon::statements {

bool SameWords(std::string_view a, std::string_view b);
// Removes `words`, and the blanks after them, if `text` opens with them.
bool TakeWords(std::string_view& text, std::string_view words);
// Removes the blanks that `text` opens with. False if there are none.
bool TakeBlanks(std::string_view& text);

}  // namespace reckon::statements
