#include "statements/times.h"

#include <chrono>

#include "domain/money.h"
#include "statements/text.h"
#include "statements/zone_names.h"

namespace reckon::statements {
namespace {

// Anything outside is a misread, such as milliseconds taken for seconds.
constexpr int kFirstYear = 1980;
constexpr int kLastYear = 2199;
constexpr int64_t kSecondsPerDay = 86'400;
constexpr int64_t kMillisPerSecond = 1000;

bool IsPlausible(Instant instant) {
  using std::chrono::sys_days;
  using std::chrono::year;
  return instant >= sys_days(year(kFirstYear) / 1 / 1) && instant < sys_days(year(kLastYear + 1) / 1 / 1);
}

int64_t DayOf(const WrittenTime& time) {
  return std::chrono::sys_days(std::chrono::year(time.year) / time.month / time.day).time_since_epoch().count();
}

// Where the clock stands in 2026-08-18T10:30:00.
constexpr size_t kClockBegin = 11;
constexpr size_t kClockEnd = 19;

// Negative if there is no clock at that place.
inline int SecondOfDayIn(std::string_view text, size_t clock_begin = kClockBegin) {
  const char* const clock = &text[clock_begin];
  const auto pair = [&](size_t at) {
    const auto tens = static_cast<unsigned>(clock[at] - '0');
    const auto ones = static_cast<unsigned>(clock[at + 1] - '0');
    return tens < 10 && ones < 10 ? static_cast<int>(tens * 10 + ones) : 99;
  };
  const std::array parts = {pair(0), pair(3), pair(6)};
  const bool real = clock[2] == ':' && clock[5] == ':' && parts[0] < 24 && parts[1] < 60 && parts[2] < 60;
  return real ? (parts[0] * 60 + parts[1]) * 60 + parts[2] : -1;
}

// Such a time rises with its clock and with nothing else, which one with AM or PM does not.
bool IsIsoTime(std::string_view text) {
  return text.size() >= kClockEnd && text[4] == '-' && text[7] == '-' && (text[10] == 'T' || text[10] == ' ') &&
         SecondOfDayIn(text) >= 0 &&
         std::ranges::none_of(text.substr(kClockEnd), [](char c) { return c == 'M' || c == 'm'; });
}

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kClockSize = kClockEnd - kClockBegin;

// Where a clock such as 10:30:00 stands between other signs than digits, at the text's first colon. Else kNone.
size_t PlaceOfClock(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == text.npos || colon < 2 || colon - 2 + kClockSize > text.size()) return kNone;
  const size_t at = colon - 2;
  const size_t end = at + kClockSize;
  const bool stands_apart = (at == 0 || !IsDigit(text[at - 1])) && (end == text.size() || !IsDigit(text[end]));
  return stands_apart && SecondOfDayIn(text, at) >= 0 ? at : kNone;
}

bool DiffersOnlyInClock(std::string_view text, std::string_view other, size_t clock) {
  return text.size() == other.size() && text.substr(0, clock) == other.substr(0, clock) &&
         text.substr(clock + kClockSize) == other.substr(clock + kClockSize);
}

// Whether a pattern's first colon is in a clock of 24 hours, and all else in it is of the day.
bool RisesWithItsClock(std::string_view pattern) {
  const size_t clock = pattern.find("%H:%M:%S");
  if (clock == pattern.npos || pattern.find(':') < clock) return false;
  for (size_t at = pattern.find('%'); at != pattern.npos; at = pattern.find('%', at + 2)) {
    const bool is_of_clock = at >= clock && at < clock + kClockSize;
    if (!is_of_clock && !Contains("YymdebBaAF", pattern.substr(at + 1, 1))) return false;
  }
  return true;
}

[[noreturn]] void RefuseAmbiguous(std::string_view column, std::string_view text, const WrittenTime& time) {
  const std::string cause =
      fmt::format("{} {} is ambiguous: which part is the day? Set time_format to dmy or mdy", column, Quoted(text));
  if (time.short_year) throw InputRefused(cause);
  throw OpenDateOrder(cause);
}

}  // namespace

TimeReader::TimeReader(absl::TimeZone zone, std::string_view format) : zone_(zone) {
  if (format == "dmy") {
    order_ = DateOrder::kDayFirst;
  } else if (format == "mdy") {
    order_ = DateOrder::kMonthFirst;
  } else if (format == "epoch_seconds") {
    units_per_second_ = 1;
  } else if (format == "epoch_millis") {
    units_per_second_ = kMillisPerSecond;
  } else if (format == "epoch_micros") {
    units_per_second_ = kMillisPerSecond * 1000;
  } else if (Contains(format, "%")) {
    pattern_ = format;
  } else if (!format.empty()) {
    throw UsageError(fmt::format(
        "time_format \"{}\" is not dmy, mdy, epoch_seconds, epoch_millis, epoch_micros or a strptime pattern", format));
  }
}

std::optional<Instant> TimeReader::ReadByFormat(std::string_view text) const {
  if (counts_from_epoch()) {
    constexpr int kPlaces = 3;
    const size_t point = text.find('.');
    if (point != std::string_view::npos && IsDigits(text.substr(point + 1))) text = text.substr(0, point + 1 + kPlaces);
    const auto thousandths = ParseDecimal(text, kPlaces);
    return thousandths ? std::optional(FromUnixMillis(*thousandths / units_per_second_)) : std::nullopt;
  }
  absl::Time time;
  if (!absl::ParseTime(pattern_, std::string(text), zone_, &time, nullptr)) return std::nullopt;
  return FromUnixMillis(absl::ToUnixMillis(time));
}

bool TimeReader::IsOfLastDay(std::string_view text) const {
  if (text.size() != last_text_.size() || text.size() < kClockEnd) return false;
  return std::memcmp(text.data(), last_text_.data(), kClockBegin) == 0 &&
         std::mismatch(text.begin() + kClockEnd, text.end(), last_text_.begin() + kClockEnd).first == text.end();
}

[[gnu::flatten]] Instant TimeReader::Read(std::string_view column, std::string_view text) {
  const int second = IsOfLastDay(text) ? SecondOfDayIn(text) : -1;
  return second >= 0 ? last_midnight_ + std::chrono::seconds(second) : ReadAnySpelling(column, text);
}

[[gnu::noinline]] Instant TimeReader::ReadAnySpelling(std::string_view column, std::string_view text) {
  if (text.empty()) Refuse("{} is empty", column);
  if (counts_from_epoch() || !pattern_.empty()) {
    const size_t clock = pattern_.empty() ? kNone : PlaceOfClock(text);
    if (clock != kNone && DiffersOnlyInClock(text, last_text_, clock))
      return last_midnight_ + std::chrono::seconds(SecondOfDayIn(text, clock));
    const auto instant = ReadByFormat(text);
    if (instant && IsPlausible(*instant)) {
      const int64_t day = ToUnixMillis(*instant) / kMillisPerSecond / kSecondsPerDay;
      if (clock != kNone && RisesWithItsClock(pattern_) && SteadyOffset(day)) {
        last_text_ = text;
        last_midnight_ = *instant - std::chrono::seconds(SecondOfDayIn(text, clock));
      }
      return *instant;
    }
    // Workbooks and databases give their own dates in ISO 8601, whatever they display.
    if (!ParseDate(text.substr(0, 10))) Refuse("{} {} does not fit time_format", column, Quoted(text));
  }
  auto time = ParseWrittenTime(text, order_);
  if (!time) time = ParseWithAbbreviation(text, order_, zone_);
  if (!time) Refuse("{} {} is not a time; write 2026-08-18T10:30:00+08:00 or set time_format", column, Quoted(text));
  if (time->ambiguous) {
    if (time->short_year || settled_order_ == DateOrder::kUnknown) RefuseAmbiguous(column, text, *time);
    if (settled_order_ == DateOrder::kMonthFirst) std::swap(time->day, time->month);
  }
  const Instant instant = Place(column, text, *time);
  if (!counts_from_epoch() && pattern_.empty() && IsIsoTime(text) &&
      (time->offset_seconds || SteadyOffset(DayOf(*time)))) {
    last_text_ = text;
    last_midnight_ = instant - std::chrono::seconds(SecondOfDayIn(text));
  }
  return instant;
}

std::optional<int> TimeReader::SteadyOffset(int64_t day) {
  auto& known = offsets_[static_cast<size_t>(day) % offsets_.size()];
  if (known.day != day) {
    const auto offset_on = [&](int64_t at) { return zone_.At(absl::FromUnixSeconds(at * kSecondsPerDay)).offset; };
    const int offset = offset_on(day - 1);
    known = {day, offset == offset_on(day + 2) ? std::optional(offset) : std::nullopt};
  }
  return known.seconds;
}

Instant TimeReader::Place(std::string_view column, std::string_view text, const WrittenTime& time) {
  const auto date = std::chrono::year(time.year) / time.month / time.day;
  if (!date.ok() || time.year < kFirstYear || time.year > kLastYear || time.hour > 23 || time.minute > 59 ||
      time.second > 59) {
    Refuse("{} {} is not a real time from {} to {}", column, Quoted(text), kFirstYear, kLastYear);
  }
  const int64_t day = DayOf(time);
  const int clock = (time.hour * 60 + time.minute) * 60 + time.second;
  if (const auto offset = time.offset_seconds ? time.offset_seconds : SteadyOffset(day)) {
    return FromUnixMillis((day * kSecondsPerDay + clock - *offset) * kMillisPerSecond + time.millisecond);
  }
  const auto found = zone_.At(absl::CivilSecond(time.year, time.month, time.day, time.hour, time.minute, time.second));
  if (found.kind == absl::TimeZone::TimeInfo::SKIPPED && clock != 0) {
    Refuse("{} {} does not exist in {}, whose clocks skip it; check timezone", column, Quoted(text), zone_.name());
  }
  // An hour that comes twice lies within one day, so taking the first moves no record to another.
  return FromUnixMillis(absl::ToUnixMillis(found.pre) + time.millisecond);
}

}  // namespace reckon::statements
