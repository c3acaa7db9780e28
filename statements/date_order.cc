#include "statements/date_order.h"

#include "statements/zone_names.h"

namespace reckon::statements {

DateOrderFinder::DateOrderFinder(const std::vector<Column>& columns) {
  for (const Column& column : columns) watched_.push_back({column.index, ""});
}

void DateOrderFinder::Learn(std::string_view cell, Watched& watched) {
  if (!watched.last_date.empty() && cell.starts_with(watched.last_date)) return;
  auto time = ParseWrittenTime(cell, DateOrder::kUnknown);
  if (!time) time = ParseWithAbbreviation(cell, DateOrder::kUnknown, absl::UTCTimeZone());
  if (!time || time->short_year) return;
  const auto date = cell.substr(0, cell.find(' '));
  const auto is_mark = [](char c) { return c == '/' || c == '-' || c == '.'; };
  if (std::ranges::count_if(date, is_mark) == 2 && IsDigit(date.back())) watched.last_date = date;
  if (time->shown_order == DateOrder::kUnknown) return;
  std::string& first = time->shown_order == DateOrder::kDayFirst ? day_first_ : month_first_;
  if (first.empty()) first = cell;
  if (relied_on_) RefuseIfBoth();
}

DateOrder DateOrderFinder::Rely() {
  RefuseIfBoth();
  relied_on_ = true;
  return day_first_.empty() ? DateOrder::kMonthFirst : DateOrder::kDayFirst;
}

void DateOrderFinder::RefuseIfBoth() const {
  if (day_first_.empty() || month_first_.empty()) return;
  Refuse("the file's dates are ambiguous: {} has the day first, but {} the month. Correct them, or set time_format",
         Quoted(day_first_), Quoted(month_first_));
}

}  // namespace reckon::statements
