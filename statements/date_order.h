#pragma once

#include <string>
#include <vector>

#include "statements/header.h"
#include "statements/time_spelling.h"

namespace reckon::statements {

// Learns from a file's dates, such as 18/08/2026, whether it writes the day or the month first.
class DateOrderFinder {
 public:
  // Only these columns are looked at, since text from elsewhere may follow another custom.
  explicit DateOrderFinder(const std::vector<Column>& columns);

  // Refuses a date that goes against an order that was relied on.
  void Observe(Cells cells) {
    for (Watched& watched : watched_) {
      const auto cell = watched.index < cells.size() ? cells[watched.index] : std::string_view();
      if (cell.size() < std::string_view("1/13/2026").size()) continue;
      const bool year_first = IsDigit(cell[0]) && IsDigit(cell[1]) && IsDigit(cell[2]);
      if (!year_first) Learn(Trim(cell), watched);
    }
  }

  bool has_evidence() const { return !day_first_.empty() || !month_first_.empty(); }
  // The order that the dates so far show. Refuses if they show both.
  DateOrder Rely();

 private:
  struct Watched {
    size_t index;
    // Most dates repeat the one above.
    std::string last_date;
  };

  void Learn(std::string_view cell, Watched& watched);
  void RefuseIfBoth() const;

  std::vector<Watched> watched_;
  // The first date that showed each order.
  std::string day_first_;
  std::string month_first_;
  bool relied_on_ = false;
};

}  // namespace reckon::statements
