#include "statements/csv.h"

namespace reckon::statements {
namespace {

constexpr size_t kNone = std::string_view::npos;

void SkipPadding(std::string_view& text, char delimiter) {
  while (!text.empty() && text[0] != delimiter && (text[0] == ' ' || text[0] == '\t')) text.remove_prefix(1);
}

}  // namespace

Cells Splitter::Split(std::string_view line, char delimiter) {
  if (cells_.size() <= line.size()) cells_.resize(line.size() + 1);
  if (ends_.size() < line.size() + kSparePlaces) ends_.resize(line.size() + kSparePlaces);
  const size_t count = find_delimiters_(line, delimiter, ends_.data()) + 1;
  ends_[count - 1] = line.size();
  const std::span cells(cells_.data(), count);
  const uint32_t* end = ends_.data();
  size_t begin = 0;
#pragma GCC unroll 4
  for (std::string_view& cell : cells) {
    cell = {line.data() + begin, *end - begin};
    begin = *end++ + 1;
  }
  return cells;
}

bool Splitter::TakeQuoted(std::string_view& rest) {
  for (size_t quote = rest.find('"'); quote != kNone; quote = rest.find('"')) {
    unquoted_.append(rest.substr(0, quote));
    rest.remove_prefix(quote + 1);
    if (!Take(rest, "\"")) return true;
    unquoted_.push_back('"');
  }
  return false;
}

Cells Splitter::SplitQuoted(std::string_view line, char delimiter) {
  open_ = false;
  if (line.find('"') == kNone) return Split(line, delimiter);
  if (cells_.size() <= line.size()) cells_.resize(line.size() + 1);
  // Cells point into it, so it must not move.
  unquoted_.clear();
  unquoted_.reserve(line.size());
  for (size_t count = 0;; line.remove_prefix(1)) {
    SkipPadding(line, delimiter);
    if (Take(line, "\"")) {
      const size_t start = unquoted_.size();
      open_ = !TakeQuoted(line);
      SkipPadding(line, delimiter);
      if (open_ || (!line.empty() && line[0] != delimiter)) return {};
      cells_[count++] = std::string_view(unquoted_).substr(start);
    } else {
      cells_[count] = line.substr(0, line.find(delimiter));
      line.remove_prefix(cells_[count++].size());
    }
    if (line.empty()) return {cells_.data(), count};
  }
}

Header CsvReader::FindHeader(HeaderSearch::Needs needs, std::optional<char> delimiter) {
  HeaderSearch search(std::move(needs));
  const std::string candidates = delimiter ? std::string(1, *delimiter) : ",;\t|";
  std::string_view line;
  for (int tried = 0; tried < HeaderSearch::kMostLines && lines_.NextFilled(line); ++tried) {
    for (const char candidate : candidates) {
      const Cells cells = splitter_.SplitQuoted(line, candidate);
      if (!search.IsHeader(cells.empty() ? Cells(&line, 1) : cells, lines_.position().line)) continue;
      delimiter_ = candidate;
      return Header(cells);
    }
  }
  search.GiveUp();
}

Cells CsvReader::RowFrom(std::string_view line) {
  constexpr uint32_t kMostLinesInRow = 1000;
  Cells cells = splitter_.SplitQuoted(line, delimiter_);
  if (splitter_.open()) {
    const uint32_t first = lines_.position().line;
    joined_ = line;
    while (splitter_.open() && joined_.size() <= kMaxLineBytes && lines_.position().line - first < kMostLinesInRow &&
           lines_.Next(line)) {
      joined_.append("\n").append(line);
      if (Contains(line, "\"")) cells = splitter_.SplitQuoted(joined_, delimiter_);
    }
    lines_.position().line = first;
    if (splitter_.open()) Refuse("a quote opens here and is never closed");
  }
  if (cells.empty()) Refuse("text follows a closing quote; a quote within quotes must be doubled");
  return cells;
}

bool CsvReader::Next(Cells& cells) {
  for (std::string_view line; lines_.Next(line);) {
    cells = RowFrom(line);
    if (!IsBlank(cells)) return true;
  }
  return false;
}

}  // namespace reckon::statements
