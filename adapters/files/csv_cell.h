#pragma once

#include <string>
#include <string_view>

namespace reckon {

inline std::string CsvCell(std::string_view value) {
  if (value.find_first_of(",;\t\"\r\n") == std::string_view::npos) return std::string(value);
  std::string quoted = "\"";
  for (const char c : value) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

// Text that a spreadsheet would take for a formula gets a leading apostrophe.
inline std::string CsvTextCell(std::string_view text) {
  return text.find_first_of("=+-@\t\r") == 0 ? CsvCell("'" + std::string(text)) : CsvCell(text);
}

}  // namespace reckon
