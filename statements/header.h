#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "statements/text.h"

namespace reckon::statements {

using Cells = std::span<const std::string_view>;

// As many as a spreadsheet has.
inline constexpr size_t kMaxColumns = 16'384;

bool IsBlank(Cells cells);

// A place in a row. One that the header lacks reads as empty.
struct Column {
  static constexpr size_t kAbsent = SIZE_MAX;

  std::string name;
  size_t index = kAbsent;

  explicit operator bool() const { return index != kAbsent; }
  std::string_view In(Cells cells) const { return index < cells.size() ? Trim(cells[index]) : std::string_view(); }
};

// Finds columns by name, whatever their case, spaces, underscores, hyphens and width of brackets.
class Header {
 public:
  Header() = default;
  explicit Header(Cells cells);

  // Refuses a name that two columns bear.
  Column Find(std::string_view name) const;
  Column FindAny(std::initializer_list<std::string_view> names) const;
  Column Require(std::string_view name) const;
  bool Has(std::string_view name) const;

  const std::vector<std::string>& names() const { return names_; }
  size_t size() const { return names_.size(); }
  // Refuses a row that a bare delimiter may have shifted, even if it ends in an empty cell.
  void CheckWidth(Cells cells) const;

 private:
  std::vector<std::string> names_;
  std::vector<std::string> folded_;
  // Without the nameless columns that a trailing delimiter makes.
  size_t named_ = 0;
};

// Looks for the header among the titles that people put above it.
class HeaderSearch {
 public:
  static constexpr int kMostLines = 100;
  // Each entry lists names, of which the header must have one.
  using Needs = std::vector<std::vector<std::string>>;

  explicit HeaderSearch(Needs needs) : needs_(std::move(needs)) {}
  bool IsHeader(Cells cells, uint32_t line);
  // Names what the likeliest line lacks.
  [[noreturn]] void GiveUp() const;

 private:
  Needs needs_;
  size_t fewest_missing_ = SIZE_MAX;
  std::string complaint_ = "line 1: the file is empty; it needs at least its header";
};

}  // namespace reckon::statements
