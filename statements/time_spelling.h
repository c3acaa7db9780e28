#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace reckon::statements {

enum class DateOrder : uint8_t { kUnknown, kDayFirst, kMonthFirst };

// A time as it was written: not yet checked, nor placed in a zone.
struct WrittenTime {
  int year = 0;
  int month = 0;
  int day = 0;
  int hour = 0;
  int minute = 0;
  int second = 0;
  int millisecond = 0;
  std::optional<int> offset_seconds;
  // Day, month and year could be taken in another order.
  bool ambiguous = false;
  // Of two digits, so it might stand first as well.
  bool short_year = false;
  // What the numbers themselves prove, as in 18/08/2026.
  DateOrder shown_order = DateOrder::kUnknown;
};

// ISO 8601, and the spellings of spreadsheets, mail and Chinese text. Empty for anything else.
std::optional<WrittenTime> ParseWrittenTime(std::string_view text, DateOrder order);

}  // namespace reckon::statements
