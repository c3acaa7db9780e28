#include "statements/field_reader.h"

#include <absl/strings/str_join.h>
#include <re2/re2.h>

#include <set>

#include "statements/record_checks.h"

namespace reckon::statements {
namespace {

bool IsAmong(Field field, const auto& fields) { return std::ranges::count(fields, field) > 0; }

// Exports have columns of these names that mean something else, so only a mapping can choose them.
constexpr std::array kReadOnlyIfNamed = {Field::kDebit, Field::kCredit, Field::kText, Field::kTimezone};

// A dash or None may be one of the file's words.
constexpr std::array kWordFields = {Field::kKind, Field::kStatus};

std::shared_ptr<const RE2> Compile(const std::string& pattern) {
  auto compiled = std::make_shared<const RE2>(pattern, RE2::Quiet);
  if (!compiled->ok()) throw UsageError(fmt::format("the pattern is not one of RE2's: {}", compiled->error()));
  if (compiled->NumberOfCapturingGroups() > 1) {
    throw UsageError("the pattern has several groups; write (?:...) for all but the one that is the field");
  }
  return compiled;
}

}  // namespace

std::vector<std::string> ColumnNamesOf(const RowMapping& mapping, Field field) {
  if (const auto named = mapping.columns.find(field); named != mapping.columns.end()) return named->second.columns;
  // An empty status lets a file do without the column, but must not hide one that says "pending".
  const auto constant = mapping.constants.find(field);
  const bool has_constant =
      constant != mapping.constants.end() && (field != Field::kStatus || !constant->second.empty());
  if (has_constant || IsAmong(field, kReadOnlyIfNamed)) return {};
  if ((field == Field::kAmount || field == Field::kAmountMinor) && HasDebitOrCredit(mapping)) return {};
  // A field's own name does not claim a column that the mapping gives to another field.
  for (const auto& [other, source] : mapping.columns) {
    for (const std::string& column : source.columns) {
      if (SameIgnoringCase(column, Name(field))) return {};
    }
  }
  return {std::string(Name(field))};
}

void CheckFieldSource(Field field, const FieldSource& source) {
  if (source.columns.empty()) throw UsageError("it needs at least one column");
  if (std::set(source.columns.begin(), source.columns.end()).size() < source.columns.size()) {
    throw UsageError("it names a column twice");
  }
  if (source.summed && !IsAmong(field, kMoneyFields)) throw UsageError("only amounts can be summed");
  if (source.summed && !source.pattern.empty()) throw UsageError("a sum takes no pattern");
  if (!source.pattern.empty()) Compile(source.pattern);
}

bool IsNoTime(std::string_view cell) {
  return UnlessPlaceholder(cell).empty() || cell == "0" || cell.starts_with("0000-00-00") ||
         cell.starts_with("0001-01-01") || cell.starts_with("1970-01-01");
}

std::string_view WithoutZeroFraction(std::string_view cell) {
  const size_t point = cell.find_last_not_of('0');
  const bool has_one = point != cell.npos && cell[point] == '.' && IsDigits(cell.substr(0, point));
  return has_one ? cell.substr(0, point) : cell;
}

FieldReader::FieldReader(const RowMapping& mapping, Field field, const Header& header) : field_(field) {
  if (const auto named = mapping.columns.find(field); named != mapping.columns.end()) {
    const FieldSource& source = named->second;
    plain_ = IsOneWholeColumn(source);
    summed_ = source.summed;
    if (!source.pattern.empty()) pattern_ = Compile(source.pattern);
  }
  if (const auto constant = mapping.constants.find(field); constant != mapping.constants.end()) {
    constant_ = constant->second;
  }
  const auto names = ColumnNamesOf(mapping, field);
  name_ = names.empty() ? std::string(Name(field)) : absl::StrJoin(names, summed_ ? " + " : " or ");
  for (const std::string& name : names) {
    if (Column column = header.Find(name)) columns_.push_back(std::move(column));
  }
  chooses_ = !plain_ || (has_constant() && !columns_.empty() && !IsAmong(field, kWordFields));
  if (!chooses_ && !columns_.empty()) plain_index_ = columns_.front().index;
}

bool FieldReader::IsEmpty(std::string_view cell) const {
  if (IsAmong(field_, kWordFields) && IsPlaceholder(cell)) return UnlessNull(cell).empty();
  // A version of 0 is a number.
  const bool is_time = field_ == Field::kTime || field_ == Field::kDate || (field_ == Field::kVersion && cell != "0");
  return is_time ? IsNoTime(cell) : IdIn(cell).empty();
}

const Column* FieldReader::FirstFilledIn(Cells cells) const {
  const auto filled = std::ranges::find_if(columns_, [&](const Column& column) { return !IsEmpty(column.In(cells)); });
  return filled != columns_.end() ? &*filled : nullptr;
}

std::string_view FieldReader::ChooseAndCut(Cells cells) const {
  for (const Column& column : columns_) {
    const auto cell = column.In(cells);
    if (IsEmpty(cell)) continue;
    if (const auto text = pattern_ ? Cut(column, IsPlaceholder(cell) ? cell : IdIn(cell)) : cell; !text.empty())
      return text;
  }
  return constant_;
}

std::string_view FieldReader::Cut(const Column& column, std::string_view text) const {
  // Cutting would hide that a spreadsheet has ruined the id, as in 4.2E+27.
  if (IsAmong(field_, kIdFields) && text.size() <= kMaxReferenceBytes) CheckId(text);
  std::array<re2::StringPiece, 2> found;
  const int group = pattern_->NumberOfCapturingGroups();
  if (!pattern_->Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, found.data(), group + 1)) {
    Refuse("{} {} does not fit the pattern of {}", column.name, Quoted(text), Name(field_));
  }
  return Trim({found[group].data(), found[group].size()});
}

}  // namespace reckon::statements
