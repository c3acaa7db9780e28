#pragma once

#include <map>
#include <optional>
#include <string>

#include "statements/field_reader.h"
#include "statements/record_checks.h"
#include "statements/times.h"

namespace reckon::statements {

// Reads the time and the version of the rows below a header, each in the zone of its row.
class RowTimes {
 public:
  // `zone` counts unless the mapping has its own.
  RowTimes(const RowMapping& mapping, absl::TimeZone zone, const Header& header);

  Instant Time(Cells cells);
  // A whole number, or a time as VersionAt numbers it.
  std::optional<int64_t> Version(Cells cells);

  // As TimeReader::Settle.
  void Settle(DateOrder order);

 private:
  TimeReader& ReaderFor(Cells cells) { return has_zones_ ? ReaderForZone(IdIn(zone_.Text(cells))) : at_home_; }
  TimeReader& ReaderForZone(std::string_view name);

  FieldReader time_, date_, version_, zone_;
  bool has_zones_;
  absl::TimeZone home_;
  std::string format_;
  DateOrder settled_ = DateOrder::kUnknown;
  TimeReader at_home_;
  std::map<std::string, TimeReader, std::less<>> by_zone_;
  std::string date_and_time_;
};

}  // namespace reckon::statements
