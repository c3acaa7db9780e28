#include "statements/row_filter.h"

#include <absl/strings/str_join.h>

#include "statements/record_checks.h"

namespace reckon::statements {
namespace {

constexpr size_t kMostValuesShown = 8;

// A data frame writes 1 as 1.0 in a column that has gaps.
std::string_view ValueIn(std::string_view cell) {
  const bool is_float = cell.ends_with(".0") && IsDigits(cell.substr(0, cell.size() - 2));
  return is_float ? cell.substr(0, cell.size() - 2) : IdIn(cell);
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
    const auto plain = ValueIn(cell);
    const auto is_there = [&](const std::string& value) {
      return SameIgnoringCase(value, cell) || (plain.size() != cell.size() && SameIgnoringCase(value, plain));
    };
    if (std::ranges::none_of(test.values, is_there)) return &test;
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
