#pragma once

#include <absl/time/time.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/record.h"
#include "statements/field_reader.h"
#include "statements/mapping.h"
#include "statements/record_checks.h"
#include "statements/time_spelling.h"

namespace reckon::statements {

// Turns rows of UTF-8 text into records: those of a file, or of a query, or messages.
class RowMapper {
 public:
  // Every column that `mapping` can use, as the header for sources whose rows name their own fields.
  static std::vector<std::string> ColumnsOf(const RowMapping& mapping);

  // The columns that `mapping` itself names, those of its filter included.
  static std::vector<std::string> NamedColumns(const RowMapping& mapping);

  // What a header must have: of each entry, one name.
  static std::vector<std::vector<std::string>> NeededColumns(const RowMapping& mapping, Side side);

  // `zone` counts unless the mapping has its own.
  // Throws InputRefused if `header` lacks a needed column, and UsageError for a mapping that makes no sense.
  RowMapper(const RowMapping& mapping, Side side, absl::TimeZone zone, std::span<const std::string> header);
  ~RowMapper();

  // One cell for each column of the header, empty for a null. The record borrows the cells' text, has no line,
  // and lasts until the next call. Throws InputRefused with the cause. The filter is FilterReader's to apply.
  RecordView& Map(std::span<const std::string_view> cells);

  // Of the row that was mapped last, while its cells last. For what a record does not hold in full, such as `text`.
  std::string_view Text(Field field) const;
  // Each money field of that row, indexed by Field: in minor units, with the sign that is written. Zero if empty.
  const std::array<int64_t, kFieldCount>& figures() const;

  // For a row that is not mapped: +1 if its amount, written as `figure`, adds to a signed total as it stands, else -1.
  int64_t SignInTotal(std::span<const std::string_view> cells, int64_t figure) const;

  // The file has shown how to read a date such as 03/08/2026.
  void SettleDateOrder(DateOrder order);

  const FieldReader& ReaderOf(Field field) const;

 private:
  class Binding;
  std::unique_ptr<Binding> binding_;
};

// The places of the minor unit in the text of a money field.
inline int ExponentOf(Field field, const RowMapping& mapping, const Currency& currency) {
  const bool minor = mapping.units == Units::kMinor || field == Field::kAmountMinor || field == Field::kFeeMinor;
  return minor ? 0 : currency.exponent();
}

}  // namespace reckon::statements
