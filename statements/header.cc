#include "statements/header.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

namespace reckon::statements {
namespace {

std::string Fold(std::string_view name) {
  std::string folded(Trim(name));
  absl::AsciiStrToLower(&folded);
  absl::StrReplaceAll({{" ", ""}, {"\u00a0", ""}, {"\n", ""}, {"_", ""}, {"-", ""}, {"（", "("}, {"）", ")"}}, &folded);
  return folded;
}

}  // namespace

bool IsBlank(Cells cells) {
  return std::ranges::all_of(cells, [](std::string_view cell) { return Trim(cell).empty(); });
}

Header::Header(Cells cells) {
  if (cells.size() > kMaxColumns) Refuse("the line has more than the limit of {} columns", kMaxColumns);
  for (const auto cell : cells) {
    names_.emplace_back(Trim(cell));
    folded_.push_back(Fold(cell));
    if (!names_.back().empty()) named_ = names_.size();
  }
}

Column Header::Find(std::string_view name) const {
  const auto wanted = Fold(name);
  const auto found = std::ranges::find(folded_, wanted);
  if (found == folded_.end()) return {std::string(name)};
  if (std::find(found + 1, folded_.end(), wanted) != folded_.end()) Refuse("two columns are named {}", Quoted(name));
  return {std::string(name), static_cast<size_t>(found - folded_.begin())};
}

Column Header::FindAny(std::initializer_list<std::string_view> names) const {
  for (const auto name : names) {
    if (auto column = Find(name)) return column;
  }
  return {std::string(*names.begin())};
}

Column Header::Require(std::string_view name) const {
  auto column = Find(name);
  if (!column) Refuse("unknown layout: no column {} in {}", name, Quoted(absl::StrJoin(names_, ",")));
  return column;
}

bool Header::Has(std::string_view name) const { return std::ranges::count(folded_, Fold(name)) > 0; }

void Header::CheckWidth(Cells cells) const {
  if (cells.size() == named_ || (cells.size() == size() && IsBlank(cells.subspan(named_)))) return;
  Refuse("the row has {} columns, but the header has {}", cells.size(), named_);
}

bool HeaderSearch::IsHeader(Cells cells, uint32_t line) {
  const Header header(cells);
  std::vector<std::string> missing;
  for (const auto& names : needs_) {
    const auto present = [&](const std::string& name) { return header.Has(name); };
    if (std::ranges::none_of(names, present)) missing.push_back(absl::StrJoin(names, " or "));
  }
  if (missing.size() < fewest_missing_) {
    fewest_missing_ = missing.size();
    complaint_ = fmt::format("line {}: no column {} in the header {}", line, absl::StrJoin(missing, ", "),
                             Quoted(absl::StrJoin(header.names(), ",")));
  }
  return missing.empty();
}

void HeaderSearch::GiveUp() const { throw InputRefused(complaint_); }

}  // namespace reckon::statements
