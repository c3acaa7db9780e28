#pragma once

#include <set>
#include <string>
#include <vector>

#include "statements/header.h"
#include "statements/mapping.h"

namespace reckon::statements {

// Applies a mapping's filter to the rows below a header.
class FilterReader {
 public:
  FilterReader() = default;
  FilterReader(const RowFilter& filter, const Header& header);

  // Letter case is ignored. Refuses a row that lacks a column on which the answer depends.
  bool Passes(Cells cells) const { return tests_.empty() || FailedBy(cells) == nullptr; }
  // False if a column of the filter is absent or empty.
  bool CanTell(Cells cells) const;

  // Remembers what a row that does not pass has in its place, for Misses.
  void NoteMiss(Cells cells);
  // As `via has "WX", "card", not "wechat"`.
  std::string Misses() const;

 private:
  struct Test {
    Column column;
    std::vector<std::string> values;
    std::set<std::string, std::less<>> found_instead;
  };

  const Test* FailedBy(Cells cells) const;

  std::vector<Test> tests_;
};

// A file has rows, and none passes the filter. That may be a day without business, or a mistake in the filter.
class NothingPassed : public InputRefused {
 public:
  NothingPassed(const std::string& message, int64_t rows) : InputRefused(message), rows_(rows) {}
  int64_t rows() const { return rows_; }

 private:
  int64_t rows_;
};

}  // namespace reckon::statements
