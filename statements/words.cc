#include "statements/words.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>

#include "statements/text.h"

namespace reckon::statements {
namespace {

// Unicode's spaces, and those of no width.
constexpr auto kWideBlanks = std::to_array<std::string_view>(
    {"\u00a0", "\u2000", "\u2001", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006", "\u2007", "\u2008", "\u2009",
     "\u200a", "\u200b", "\u202f", "\u205f", "\u2060", "\u3000", "\ufeff"});

bool TakeBlank(std::string_view& text) {
  if (text.empty()) return false;
  if (absl::ascii_isspace(text.front())) {
    text.remove_prefix(1);
    return true;
  }
  return !absl::ascii_isascii(text.front()) &&
         std::ranges::any_of(kWideBlanks, [&](std::string_view blank) { return Take(text, blank); });
}

}  // namespace

bool TakeBlanks(std::string_view& text) {
  const size_t before = text.size();
  while (TakeBlank(text)) {
  }
  return text.size() != before;
}

bool TakeWords(std::string_view& text, std::string_view words) {
  std::string_view rest = text;
  while (!words.empty()) {
    if (TakeBlanks(words)) {
      if (!TakeBlanks(rest)) return false;
      continue;
    }
    if (rest.empty() || absl::ascii_tolower(rest.front()) != absl::ascii_tolower(words.front())) return false;
    rest.remove_prefix(1);
    words.remove_prefix(1);
  }
  TakeBlanks(rest);
  text = rest;
  return true;
}

bool SameWords(std::string_view a, std::string_view b) { return TakeWords(a, b) && a.empty(); }

}  // namespace reckon::statements
