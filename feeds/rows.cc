#include "feeds/rows.h"

#include <algorithm>
#include <array>

#include "domain/lists.h"

namespace reckon::feeds {

using statements::Column;
using statements::Field;
using statements::FieldReader;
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
  times_.reset();
  used_places_.reset();
  header_ = statements::Header(row.names);
  id_ = ColumnOf(Field::kPaymentId);
  version_ = FieldReader(config_.mapping, Field::kVersion, header_);
  deleted_ = config_.deleted_column.empty() ? Column() : header_.Find(config_.deleted_column);
  filter_ = statements::FilterReader(config_.mapping.filter, header_);
  names_.emplace(row.names.begin(), row.names.end());
}

std::vector<Column> RowReader::ColumnsOf(Field field) const {
  std::vector<Column> columns;
  for (const std::string& name : statements::ColumnNamesOf(config_.mapping, field)) {
    if (Column column = header_.Find(name)) columns.push_back(std::move(column));
  }
  return columns;
}

Column RowReader::ColumnOf(Field field) const {
  const FieldReader reader(config_.mapping, field, header_);
  return reader && reader.is_plain() ? reader.columns().front() : Column{reader.name()};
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

std::optional<int64_t> RowReader::Version() {
  if (!version_) return std::nullopt;
  if (!times_) times_.emplace(config_.mapping, config_.zone, header_);
  return times_->Version(cells_);
}

bool RowReader::IsSoftDeleted() const {
  if (config_.deleted_column.empty()) return false;
  static constexpr auto kAlive =
      std::to_array<std::string_view>({"", "0", {"\0", 1}, "false", "f", "no", "n", "infinity", "-infinity"});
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
