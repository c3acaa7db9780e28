#include "statements/row_filter.h"

#include <absl/strings/str_join.h>

#include "statements/field_reader.h"
#include "statements/record_checks.h"
#include "statements/words.h"

namespace reckon::statements {
namespace {

constexpr size_t kMostValuesShown = 8;

// The full-width forms of ASCII are U+FF01 to U+FF5E, which UTF-8 writes as EF BC 81 to EF BD 9E.
std::string WithAsciiWidths(std::string_view text) {
  std::string narrow;
  while (!text.empty()) {
    const bool wide = text.size() >= 3 && text.substr(0, 3) >= "！" && text.substr(0, 3) <= "～";
    narrow += wide ? static_cast<char>((text[1] == '\xbc' ? ' ' : '`') + (text[2] & 0x3f)) : text[0];
    text.remove_prefix(wide ? 3 : 1);
  }
  return narrow;
}

// A value that a person or a spreadsheet has spelled a little otherwise would leave its row out unnoticed.
bool IsSpellingOfOne(std::string_view cell, const std::vector<std::string>& values) {
  std::string narrow;
  if (Contains(cell, "\xef")) cell = narrow = WithAsciiWidths(cell);
  cell = WithoutZeroFraction(IdIn(cell));
  if (cell.size() > 1 && cell.ends_with('.')) cell.remove_suffix(1);
  return std::ranges::any_of(values, [&](const std::string& value) { return SameWords(cell, value); });
}

std::string ListQuoted(const auto& values, const char* between) {
  return absl::StrJoin(values, between, [](std::string* out, const std::string& value) { *out += Quoted(value); });
}

}  // namespace

FilterReader::FilterReader(const RowFilter& filter, const Header& header) {
  for (const auto& [name, values] : filter) tests_.push_back({header.Find(name), values, {}});
}

const FilterReader::Test* FilterReader::FailedBy(Cells cells) const {
  for (const Test& test : tests_) {
    if (!test.column) Refuse("the row has no column {}", test.column.name);
    const auto cell = test.column.In(cells);
    const auto is_cell = [&](const std::string& value) { return SameIgnoringCase(value, cell); };
    if (std::ranges::none_of(test.values, is_cell) && !IsSpellingOfOne(cell, test.values)) return &test;
  }
  return nullptr;
}

bool FilterReader::CanTell(Cells cells) const {
  return std::ranges::none_of(tests_, [&](const Test& test) { return test.column.In(cells).empty(); });
}

void FilterReader::NoteMiss(Cells cells) {
  Test& test = tests_[FailedBy(cells) - tests_.data()];
  const auto cell = test.column.In(cells);
  if (test.found_instead.size() < kMostValuesShown && !test.found_instead.contains(cell)) {
    test.found_instead.emplace(cell);
  }
}

std::string FilterReader::Misses() const {
  std::vector<std::string> misses;
  for (const Test& test : tests_) {
    if (test.found_instead.empty()) continue;
    misses.push_back(fmt::format("{} has {}, not {}", test.column.name, ListQuoted(test.found_instead, ", "),
                                 ListQuoted(test.values, " or ")));
  }
  return absl::StrJoin(misses, "; ");
}

}  // namespace reckon::statements
