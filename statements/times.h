#pragma once

#include <absl/time/time.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "domain/calendar.h"
#include "domain/errors.h"
#include "statements/time_spelling.h"

namespace reckon::statements {

// A date such as 03/08/2026, which could be read if the order of day and month were known.
class OpenDateOrder : public InputRefused {
 public:
  using InputRefused::InputRefused;
};

// Turns text into instants. A time without an offset is in `zone`, and a date alone is the start of its day.
class TimeReader {
 public:
  // `format` is the setting time_format. Throws UsageError for one that makes no sense.
  explicit TimeReader(absl::TimeZone zone, std::string_view format = "");

  // Both name `column` and `text` when they refuse.
  Instant Read(std::string_view column, std::string_view text);
  Instant Place(std::string_view column, std::string_view text, const WrittenTime& time);

  // Other dates of the file have shown the order. It counts only for those that would throw OpenDateOrder.
  void Settle(DateOrder order) { settled_order_ = order; }

  bool counts_from_epoch() const { return units_per_second_ != 0; }

 private:
  struct DayOffset {
    int64_t day = -1;
    // Empty on a day when the clocks change.
    std::optional<int> seconds;
  };

  bool IsOfLastDay(std::string_view text) const;
  Instant ReadAnySpelling(std::string_view column, std::string_view text);
  std::optional<Instant> ReadByFormat(std::string_view text) const;
  std::optional<int> SteadyOffset(int64_t day);

  absl::TimeZone zone_;
  DateOrder order_ = DateOrder::kUnknown;
  DateOrder settled_order_ = DateOrder::kUnknown;
  std::string pattern_;
  int64_t units_per_second_ = 0;
  std::array<DayOffset, 512> offsets_;
  // Most times differ from the one before only in their clock, which is then all that needs reading.
  std::string last_text_;
  Instant last_midnight_;
};

}  // namespace reckon::statements
