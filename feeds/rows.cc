#include "feeds/rows.h"

#include <algorithm>
#include <array>

#include "domain/lists.h"
#include "domain/money.h"

namespace reckon::feeds {

using statements::Column;
using statements::Field;
using statements::Quoted;
using statements::Refuse;
using statements::SameIgnoringCase;

TableRow RowOf(const Json& object) {
  if (object.type != Json::kObject) Refuse("the row is not a JSON object");
  TableRow row;
  row.names.reserve(object.items.size());
  row.cells.reserve(object.items.size());
  for (const Json& member : object.items) {
    row.names.emplace_back(member.key);
    row.cells.emplace_back(member.text);
  }
  return row;
}

std::vector<std::string> ColumnsLookedFor(const FeedConfig& config) {
  auto names = statements::RowMapper::ColumnsOf(config.mapping);
  if (!config.deleted_column.empty()) names.push_back(config.deleted_column);
  for (const auto& entry : config.filter) names.push_back(entry.first);
  return names;
}

std::string_view ColumnOfPaymentId(const FeedConfig& config) {
  const auto named = config.mapping.columns.find(Field::kPaymentId);
  return named != config.mapping.columns.end() ? std::string_view(named->second.columns.front())
                                               : Name(Field::kPaymentId);
}

void RowReader::Look(const TableRow& row) {
  cells_ = row.cells;
  if (names_ && std::ranges::equal(*names_, row.names)) return;
  names_.reset();
  mapper_.reset();
  used_places_.reset();
  header_ = statements::Header(row.names);
  id_ = ColumnOf(Field::kPaymentId);
  version_ = ColumnOf(Field::kVersion);
  deleted_ = config_.deleted_column.empty() ? Column() : header_.Find(config_.deleted_column);
  filter_.clear();
  for (const auto& [name, values] : config_.filter) filter_.emplace_back(header_.Find(name), &values);
  names_.emplace(row.names.begin(), row.names.end());
}

Column RowReader::ColumnOf(Field field) const {
  const auto& columns = config_.mapping.columns;
  if (const auto named = columns.find(field); named != columns.end())
    return header_.Find(named->second.columns.front());
  // A constant, even an empty one, keeps a column that happens to bear the field's name out of it.
  return config_.mapping.constants.contains(field) ? Column{std::string(Name(field))} : header_.Find(Name(field));
}

std::vector<size_t> RowReader::UsedPlaces() const {
  std::vector<size_t> used;
  for (const std::string& name : ColumnsLookedFor(config_)) {
    const Column column = header_.Find(name);
    if (column && std::ranges::count(used, column.index) == 0) used.push_back(column.index);
  }
  return used;
}

std::vector<std::string> RowReader::UsedColumns() const {
  return Pluck(UsedPlaces(), [this](size_t place) { return (*names_)[place]; });
}

const TableRow& RowReader::UsedPart() {
  if (!used_places_) used_places_ = UsedPlaces();
  used_part_.names.clear();
  used_part_.cells.clear();
  for (const size_t place : *used_places_) {
    used_part_.names.emplace_back((*names_)[place]);
    used_part_.cells.push_back(cells_[place]);
  }
  return used_part_;
}

std::string_view RowReader::Needed(const Column& column) const {
  if (!column) Refuse("the row has no column {}", column.name);
  return column.In(cells_);
}

std::string_view RowReader::PaymentId() const {
  const auto id = Needed(id_);
  if (id.empty()) Refuse("{} is empty", id_.name);
  if (id.size() > kMaxReferenceBytes) Refuse("{} is longer than {} bytes", id_.name, kMaxReferenceBytes);
  return id;
}

std::optional<int64_t> RowReader::Version() const {
  const auto text = version_.In(cells_);
  if (text.empty()) return std::nullopt;
  const auto version = ParseDecimal(text, 0);
  if (version < 0) Refuse("{} {} is not a whole number", version_.name, Quoted(text));
  return version;
}

bool RowReader::CanTellOwner() const {
  return std::ranges::all_of(filter_, [&](const auto& test) { return !test.first.In(cells_).empty(); });
}

bool RowReader::IsOurs() const {
  return std::ranges::all_of(filter_, [&](const auto& test) {
    const auto cell = Needed(test.first);
    return std::ranges::any_of(*test.second, [&](const std::string& value) { return SameIgnoringCase(value, cell); });
  });
}

bool RowReader::IsSoftDeleted() const {
  if (config_.deleted_column.empty()) return false;
  static constexpr auto kAlive = std::to_array<std::string_view>({"", "0", {"\0", 1}, "false", "f", "no", "n"});
  const auto cell = Needed(deleted_);
  return !cell.starts_with("0000-00-00") && !cell.starts_with("1970-01-01") &&
         std::ranges::none_of(kAlive, [&](std::string_view word) { return SameIgnoringCase(word, cell); });
}

RecordView RowReader::Record() {
  if (!mapper_) {
    for (const auto& needs : statements::RowMapper::NeededColumns(config_.mapping, Side::kInternal)) {
      if (std::ranges::none_of(needs, [&](const std::string& name) { return header_.Has(name); })) {
        Refuse("the row has no column {}", needs.front());
      }
    }
    mapper_.emplace(config_.mapping, Side::kInternal, config_.zone, *names_);
  }
  return mapper_->Map(cells_);
}

}  // namespace reckon::feeds
