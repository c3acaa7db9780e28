#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "statements/delimiters.h"
#include "statements/header.h"
#include "statements/lines.h"

namespace reckon::statements {

// Cuts lines into cells, which last until the next call.
class Splitter {
 public:
  // Quotes have no meaning.
  Cells Split(std::string_view line, char delimiter);
  // RFC 4180. Empty if the quotes are out of order.
  Cells SplitQuoted(std::string_view line, char delimiter);
  // After SplitQuoted: the line ended within quotes.
  bool open() const { return open_; }

 private:
  // Ends the places with that of the line's end.
  FoundDelimiters Find(std::string_view line, char delimiter, std::vector<uint32_t>& places) const;
  Cells CutAtDelimiters(std::string_view line, size_t count);
  Cells CutAroundQuotes(std::string_view line, char delimiter, size_t most_cells);
  std::string_view WithSingleQuotes(std::string_view doubled);

  DelimiterFinder find_delimiters_ = DelimiterFinders().back();
  std::vector<std::string_view> cells_;
  std::vector<uint32_t> ends_;
  std::vector<uint32_t> quotes_;
  std::string unquoted_;
  bool open_ = false;
};

class CsvReader {
 public:
  explicit CsvReader(LineReader& lines, char delimiter = ',') : lines_(lines), delimiter_(delimiter) {}

  // Skips titles, and learns the delimiter unless it is given.
  Header FindHeader(HeaderSearch::Needs needs, std::optional<char> delimiter = std::nullopt);
  // Skips blank rows. The position is left at the row's first line.
  bool Next(Cells& cells);
  // For a line that the caller took from the same reader.
  Cells RowFrom(std::string_view line);

 private:
  Cells RowOfSeveralLines(std::string_view line);

  LineReader& lines_;
  char delimiter_;
  Splitter splitter_;
  std::string joined_;
};

}  // namespace reckon::statements
