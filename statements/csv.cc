#include "statements/csv.h"

namespace reckon::statements {
namespace {

size_t SkipPadding(std::string_view line, size_t at, char delimiter) {
  while (at < line.size() && line[at] != delimiter && (line[at] == ' ' || line[at] == '\t')) ++at;
  return at;
}

}  // namespace

inline FoundDelimiters Splitter::Find(std::string_view line, char delimiter, std::vector<uint32_t>& places) const {
  if (places.size() < line.size() + kSparePlaces) places.resize(line.size() + kSparePlaces);
  const FoundDelimiters found = find_delimiters_(line, delimiter, places.data());
  places[found.count] = line.size();
  return found;
}

inline Cells Splitter::CutAtDelimiters(std::string_view line, size_t count) {
  if (cells_.size() < count) cells_.resize(count);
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

Cells Splitter::Split(std::string_view line, char delimiter) {
  return CutAtDelimiters(line, Find(line, delimiter, ends_).count + 1);
}

Cells Splitter::SplitQuoted(std::string_view line, char delimiter) {
  open_ = false;
  const auto [count, has_quote] = Find(line, delimiter, ends_);
  return has_quote ? CutAroundQuotes(line, delimiter, count + 1) : CutAtDelimiters(line, count + 1);
}

std::string_view Splitter::WithSingleQuotes(std::string_view doubled) {
  const size_t start = unquoted_.size();
  for (size_t at = 0; at < doubled.size(); at += doubled[at] == '"' ? 2 : 1) unquoted_.push_back(doubled[at]);
  return std::string_view(unquoted_).substr(start);
}

[[gnu::noinline]] Cells Splitter::CutAroundQuotes(std::string_view line, char delimiter, size_t most_cells) {
  Find(line, '"', quotes_);
  if (cells_.size() < most_cells) cells_.resize(most_cells);
  // Cells point into it, so it must not move.
  unquoted_.clear();
  if (unquoted_.capacity() < line.size()) unquoted_.reserve(line.size());
  const uint32_t* end = ends_.data();
  const uint32_t* quote = quotes_.data();
  for (size_t count = 0, at = 0;; ++at) {
    at = SkipPadding(line, at, delimiter);
    if (at < line.size() && line[at] == '"') {
      while (*quote <= at) ++quote;
      const uint32_t* const first = quote;
      while (*quote + 1 < line.size() && quote[1] == *quote + 1) quote += 2;
      open_ = *quote == line.size();
      if (open_) return {};
      const std::string_view cell(line.data() + at + 1, *quote - at - 1);
      at = SkipPadding(line, *quote + 1, delimiter);
      if (at < line.size() && line[at] != delimiter) return {};
      cells_[count++] = quote == first ? cell : WithSingleQuotes(cell);
    } else {
      while (*end < at) ++end;
      cells_[count++] = {line.data() + at, *end - at};
      at = *end;
    }
    if (at == line.size()) return {cells_.data(), count};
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
  const Cells cells = splitter_.SplitQuoted(line, delimiter_);
  return cells.empty() ? RowOfSeveralLines(line) : cells;
}

[[gnu::noinline]] Cells CsvReader::RowOfSeveralLines(std::string_view line) {
  constexpr uint32_t kMostLinesInRow = 1000;
  const uint32_t first = lines_.position().line;
  Cells cells;
  joined_ = line;
  while (splitter_.open() && joined_.size() <= kMaxLineBytes && lines_.position().line - first < kMostLinesInRow &&
         lines_.Next(line)) {
    joined_.append("\n").append(line);
    if (Contains(line, "\"")) cells = splitter_.SplitQuoted(joined_, delimiter_);
  }
  lines_.position().line = first;
  if (splitter_.open()) Refuse("a quote opens here and is never closed");
  if (cells.empty()) Refuse("text follows a closing quote; a quote within quotes must be doubled");
  return cells;
}

[[gnu::flatten]] bool CsvReader::Next(Cells& cells) {
  for (std::string_view line; lines_.Next(line);) {
    cells = RowFrom(line);
    if (!Trim(cells.front()).empty() || !IsBlank(cells)) return true;
  }
  return false;
}

}  // namespace reckon::statements
