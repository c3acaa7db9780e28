#pragma once

#include <string_view>

namespace reckon::rules {

// Where one party moves money on behalf of another, a record's party is the other. Its text names the first in a field
// that starts so, and either may be the customer.
inline constexpr std::string_view kSecondPartyLabel = "via ";

// Empty if the text has no such field. Semicolons part the fields.
inline std::string_view SecondPartyIn(std::string_view text) {
  // German banks give the ultimate debtor after this code.
  constexpr std::string_view kOnBehalfOf = "ABWA+";
  if (const size_t at = text.find(kOnBehalfOf); at != std::string_view::npos) {
    text.remove_prefix(at + kOnBehalfOf.size());
    return text.substr(0, text.find("ABWE+"));
  }
  while (!text.starts_with(kSecondPartyLabel)) {
    const size_t end = text.find(';');
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + 1);
    if (text.starts_with(' ')) text.remove_prefix(1);
  }
  text.remove_prefix(kSecondPartyLabel.size());
  return text.substr(0, text.find(';'));
}

}  // namespace reckon::rules
