#include "statements/time_spelling.h"

#include <array>
#include <initializer_list>
#include <utility>

#include "statements/text.h"

namespace reckon::statements {
namespace {

constexpr auto kMonths =
    std::to_array<std::string_view>({"January", "February", "March", "April", "May", "June", "July", "August",
                                     "September", "October", "November", "December"});
constexpr auto kWeekdays =
    std::to_array<std::string_view>({"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"});
constexpr int kCentury = 2000;
constexpr int kHalfDay = 12;

class Scanner {
 public:
  Scanner(std::string_view text, DateOrder order) : rest_(text), order_(order) {}

  std::optional<WrittenTime> Scan() {
    if (!(TakeIsoDateAndClock() || (TakeDate() && TakeClock()))) return std::nullopt;
    TakeFraction();
    if (!TakeHalfOfDay() || !TakeOffset() || !rest_.empty()) return std::nullopt;
    return time_;
  }

 private:
  template <class Wanted>
  std::string_view TakeWhile(Wanted wanted) {
    size_t size = 0;
    while (size < rest_.size() && wanted(rest_[size])) ++size;
    const auto taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }
  std::string_view TakeDigits() { return TakeWhile(IsDigit); }
  bool TakeAny(std::initializer_list<std::string_view> marks) {
    return std::ranges::any_of(marks, [&](std::string_view mark) { return Take(rest_, mark); });
  }
  void SkipSpaces() {
    while (!rest_.empty() && TakeAny({" ", "\u00a0", "\u202f"})) {
    }
  }
  bool TakeSmall(int& number) {
    const auto digits = TakeDigits();
    if (digits.empty() || digits.size() > 2) return false;
    number = NumberOf(digits);
    return true;
  }
  // The position from 1 of a name or of its first three letters or more; zero if there is none.
  int TakeName(std::span<const std::string_view> names) {
    const auto before = rest_;
    const auto word = TakeWhile(IsLetter);
    for (size_t i = 0; word.size() >= 3 && i < names.size(); ++i) {
      if (SameIgnoringCase(word, names[i].substr(0, word.size()))) return static_cast<int>(i) + 1;
    }
    rest_ = before;
    return 0;
  }
  void SkipDateMark() {
    TakeAny({"st", "nd", "rd", "th"});
    TakeAny({"-", "/", ".", ",", "年", "月"});
    SkipSpaces();
  }

  // Nearly every time is spelled so.
  bool TakeIsoDateAndClock() {
    constexpr std::string_view kShape = "0000-00-00T00:00:00";
    if (rest_.size() < kShape.size()) return false;
    const char* const text = rest_.data();
    bool fits =
        text[4] == '-' && text[7] == '-' && (text[10] == 'T' || text[10] == ' ') && text[13] == ':' && text[16] == ':';
    const auto pair = [&](size_t at) {
      fits = fits && IsDigit(text[at]) && IsDigit(text[at + 1]);
      return (text[at] - '0') * 10 + (text[at + 1] - '0');
    };
    const WrittenTime time{pair(0) * 100 + pair(2), pair(5), pair(8), pair(11), pair(14), pair(17)};
    if (!fits) return false;
    time_ = time;
    rest_.remove_prefix(kShape.size());
    return true;
  }

  bool TakeDate() {
    if (TakeName(kWeekdays) != 0) SkipDateMark();
    if (time_.month = TakeName(kMonths); time_.month != 0) {
      SkipDateMark();
      return TakeSmall(time_.day) && TakeYear();
    }
    const auto first = TakeDigits();
    if (first.size() == 8 || first.size() == 14) {
      time_ = {NumberOf(first.substr(0, 4)), NumberOf(first.substr(4, 2)), NumberOf(first.substr(6, 2))};
      if (first.size() == 14) SetCompactClock(first.substr(8));
      return true;
    }
    if (first.empty() || first.size() == 3 || first.size() > 4) return false;
    const bool dotted = rest_.starts_with('.');
    SkipDateMark();
    time_.month = TakeName(kMonths);
    const bool month_named = time_.month != 0;
    if (!month_named && !TakeSmall(time_.month)) return false;
    if (first.size() == 4) {
      time_.year = NumberOf(first);
      SkipDateMark();
      if (!TakeSmall(time_.day)) return false;
      Take(rest_, "日");
      return true;
    }
    time_.day = NumberOf(first);
    if (!TakeYear()) return false;
    if (!month_named) OrderDayAndMonth(dotted);
    return true;
  }

  bool TakeYear() {
    SkipDateMark();
    const auto digits = TakeDigits();
    time_.short_year = digits.size() == 2;
    if (!time_.short_year && digits.size() != 4) return false;
    time_.year = NumberOf(digits) + (time_.short_year ? kCentury : 0);
    return true;
  }

  // No country writes the month first with dots.
  void OrderDayAndMonth(bool dotted) {
    constexpr int kLastMonth = 12;
    const bool unknown = order_ == DateOrder::kUnknown;
    if (!dotted && !time_.short_year && (time_.day > kLastMonth) != (time_.month > kLastMonth)) {
      time_.shown_order = time_.day > kLastMonth ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
    }
    if (order_ == DateOrder::kMonthFirst || (unknown && !dotted && time_.month > kLastMonth)) {
      std::swap(time_.day, time_.month);
    }
    time_.ambiguous = unknown && (time_.short_year || (!dotted && time_.day <= kLastMonth && time_.day != time_.month));
  }

  void SetCompactClock(std::string_view digits) {
    time_.hour = NumberOf(digits.substr(0, 2));
    time_.minute = NumberOf(digits.substr(2, 2));
    time_.second = NumberOf(digits.substr(4, 2));
  }

  bool TakeClock() {
    const bool announced = TakeAny({"T", "t", ","});
    SkipSpaces();
    if (Take(rest_, "上午")) afternoon_ = false;
    if (Take(rest_, "下午")) afternoon_ = true;
    SkipSpaces();
    const auto digits = TakeDigits();
    if (digits.empty()) return !announced;
    if (digits.size() == 6) {
      SetCompactClock(digits);
      return true;
    }
    if (digits.size() > 2 || !TakeAny({":", "：", "时"}) || !TakeSmall(time_.minute)) return false;
    time_.hour = NumberOf(digits);
    // A fraction may follow only seconds.
    if (!TakeAny({":", "：", "分"})) return !rest_.starts_with('.') && !rest_.starts_with(',');
    if (!TakeSmall(time_.second)) return false;
    Take(rest_, "秒");
    return true;
  }

  void TakeFraction() {
    if (rest_.size() < 2 || (rest_[0] != '.' && rest_[0] != ',') || !IsDigit(rest_[1])) return;
    rest_.remove_prefix(1);
    const auto digits = TakeDigits().substr(0, 3);
    time_.millisecond = NumberOf(digits);
    for (size_t place = digits.size(); place < 3; ++place) time_.millisecond *= 10;
  }

  bool TakeHalfOfDay() {
    if (!rest_.empty() && rest_[0] != '+' && rest_[0] != 'Z') {
      SkipSpaces();
      if (TakeAny({"AM", "am", "a.m."})) afternoon_ = false;
      if (TakeAny({"PM", "pm", "p.m."})) afternoon_ = true;
      SkipSpaces();
    }
    if (!afternoon_) return true;
    if (time_.hour > kHalfDay) return false;
    time_.hour = time_.hour % kHalfDay + (*afternoon_ ? kHalfDay : 0);
    return true;
  }

  bool TakeOffset() {
    constexpr int kMostHours = 18;
    if (!rest_.empty() && IsLetter(rest_[0]) && TakeAny({"Z", "z", "UTC", "GMT"})) time_.offset_seconds = 0;
    const bool west = Take(rest_, "-");
    if (!west && !Take(rest_, "+")) return true;
    auto hours = TakeDigits();
    std::string_view minutes = "00";
    if (hours.size() == 4) {
      minutes = hours.substr(2);
      hours.remove_suffix(2);
    } else if (Take(rest_, ":")) {
      minutes = TakeDigits();
    } else if (hours == "0") {
      return false;
    }
    if (hours.empty() || hours.size() > 2 || minutes.size() != 2) return false;
    time_.offset_seconds = (west ? -60 : 60) * (NumberOf(hours) * 60 + NumberOf(minutes));
    return NumberOf(hours) <= kMostHours && NumberOf(minutes) < 60;
  }

  std::string_view rest_;
  DateOrder order_;
  WrittenTime time_;
  std::optional<bool> afternoon_;
};

}  // namespace

std::optional<WrittenTime> ParseWrittenTime(std::string_view text, DateOrder order) {
  return Scanner(text, order).Scan();
}

}  // namespace reckon::statements
