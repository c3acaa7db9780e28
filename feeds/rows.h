#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/feed_config.h"
#include "feeds/json_tree.h"
#include "statements/header.h"
#include "statements/row_filter.h"
#include "statements/row_mapper.h"
#include "statements/row_times.h"

namespace reckon::feeds {

// A row of the merchant's table, as borrowed text. A null is empty.
struct TableRow {
  std::vector<std::string_view> names;
  std::vector<std::string_view> cells;
};

// Throws InputRefused unless it is an object.
TableRow RowOf(const Json& object);

// Every column that the settings use if a row has it.
std::vector<std::string> ColumnsLookedFor(const FeedConfig& config);
std::string_view ColumnOfPaymentId(const FeedConfig& config);

// Applies a feed's mapping and filter to rows that name their own columns. Everything may throw InputRefused.
class RowReader {
 public:
  explicit RowReader(const FeedConfig& config) : config_(config) {}

  // The other calls concern this row, which must outlive them.
  void Look(const TableRow& row);

  bool HasPaymentId() const { return !id_.In(cells_).empty(); }
  std::string_view PaymentId() const;
  bool HasVersionColumn() const { return static_cast<bool>(version_); }
  std::optional<int64_t> Version();
  // False if the row lacks a column of the filter, as the old image of a row may.
  bool CanTellOwner() const { return filter_.CanTell(cells_); }
  // It passes the filter.
  bool IsOurs() const { return filter_.Passes(cells_); }
  bool HasDeletedColumn() const { return static_cast<bool>(deleted_); }
  bool IsSoftDeleted() const;
  RecordView Record();

  // All of this row that the field is read from.
  std::vector<statements::Column> ColumnsOf(statements::Field field) const;
  // Absent unless the field is the whole of one column.
  statements::Column ColumnOf(statements::Field field) const;
  // The columns of this row that play a part.
  std::vector<std::string> UsedColumns() const;
  // The row with only those columns. It lasts until the next Look.
  const TableRow& UsedPart();

 private:
  std::vector<size_t> UsedPlaces() const;
  std::string_view Needed(const statements::Column& column) const;

  const FeedConfig& config_;
  statements::Cells cells_;
  std::optional<std::vector<std::string>> names_;
  statements::Header header_;
  statements::Column id_;
  statements::FieldReader version_;
  statements::Column deleted_;
  statements::FilterReader filter_;
  std::optional<statements::RowTimes> times_;
  std::optional<statements::RowMapper> mapper_;
  std::optional<std::vector<size_t>> used_places_;
  TableRow used_part_;
};

}  // namespace reckon::feeds
