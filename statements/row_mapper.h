#pragma once

#include <absl/time/time.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/record.h"
#include "statements/mapping.h"

namespace reckon::statements {

// Turns rows of UTF-8 text into records: those of a file, or of a query, or messages.
class RowMapper {
 public:
  // Every column that `mapping` can use, as the header for sources whose rows name their own fields.
  static std::vector<std::string> ColumnsOf(const RowMapping& mapping);

  // What a header must have: of each entry, one name.
  static std::vector<std::vector<std::string>> NeededColumns(const RowMapping& mapping, Side side);

  // Throws InputRefused if `header` lacks a needed column, and UsageError for a mapping that makes no sense.
  RowMapper(const RowMapping& mapping, Side side, absl::TimeZone zone, std::span<const std::string> header);
  ~RowMapper();

  // One cell for each column of the header, empty for a null. The record borrows the cells' text, has no line,
  // and lasts until the next call. Throws InputRefused with the cause.
  RecordView& Map(std::span<const std::string_view> cells);

  // Where the header has the field, if it does.
  std::optional<size_t> IndexOf(Field field) const;

 private:
  class Binding;
  std::unique_ptr<Binding> binding_;
};

}  // namespace reckon::statements
