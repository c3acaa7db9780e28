#include "statements/proposal/column_profile.h"

#include <re2/re2.h>

#include <algorithm>

#include "statements/field_reader.h"
#include "statements/record_checks.h"
#include "statements/text.h"
#include "statements/time_spelling.h"

namespace reckon::statements {

void ColumnProfile::Add(std::string_view cell, std::string_view as_time) {
  cell = IdIn(Trim(cell));
  if (cell.empty() || cell.starts_with("0000-00-00")) return;
  ++filled_;
  has_stripe_refund_ids_ |= cell.starts_with("re_") || cell.starts_with("pyr_");
  if (!has_many_words_ && !words_.contains(cell)) {
    words_.emplace(cell);
    has_many_words_ = words_.size() > kMostWords;
    if (has_many_words_) words_.clear();
  }
  constexpr size_t kMostHashes = 5'000;
  if (!repeats_) {
    const size_t hash = std::hash<std::string_view>()(cell);
    repeats_ = first_hashes_.size() < kMostHashes ? !first_hashes_.insert(hash).second : first_hashes_.contains(hash);
  }
  // Once a column is plainly something else, its other cells are not tried.
  constexpr int64_t kMostDoubts = 100;
  if (amounts_.others < amounts_.count + kMostDoubts) AddAmount(cell);
  if (times_.others < times_.count + kMostDoubts && !IsNoTime(cell)) AddTime(Trim(as_time));
}

void ColumnProfile::AddAmount(std::string_view cell) {
  static const RE2 kAmount(
      R"([-+(]?(\p{Sc}|[A-Z]{3})?[\s\x{a0}]?[-+]?(\d(?:[\d.,'\s\x{a0}\x{202f}]*\d)?)[\s\x{a0}]?(\p{Sc}|[A-Z]{3}|元)?[-)]?)");
  std::string before;
  std::string digits;
  std::string after;
  const bool is_amount = RE2::FullMatch({cell.data(), cell.size()}, kAmount, &before, &digits, &after);
  ++(is_amount ? amounts_.count : amounts_.others);
  if (!is_amount) return;
  if (amounts_.signs.size() < 2 && !(before + after).empty()) amounts_.signs.insert(before + after);
  if (digits.find_first_of("123456789") != std::string::npos)
    (cell.find_first_of("-(") != cell.npos ? amounts_.negative : amounts_.positive) = true;

  const size_t last = digits.find_last_of(".,");
  if (last == std::string::npos) return;
  const char mark = digits[last];
  const bool is_repeated = std::ranges::count(digits, mark) > 1;
  const bool could_group = digits.size() - last == 4 && last <= 3 && digits.front() != '0';
  if (is_repeated) {
    amounts_.decimal_marks.insert(mark == '.' ? ',' : '.');
  } else if (could_group) {
    amounts_.ambiguous = true;
  } else {
    amounts_.decimal_marks.insert(mark);
  }
}

void ColumnProfile::AddTime(std::string_view cell) {
  static const RE2 kClock(R"(\d{1,2}:\d\d(:\d\d(\.\d+)?)?( ?[AaPp][Mm])?)");
  static const RE2 kSince1970(R"(1\d{9}(\d{3}){0,2})");
  times_.all_clocks = times_.all_clocks && RE2::FullMatch({cell.data(), cell.size()}, kClock);
  if (IsDigits(cell) && RE2::FullMatch({cell.data(), cell.size()}, kSince1970)) {
    times_.epoch_digits.insert(cell.size());
    ++times_.count;
    return;
  }
  const auto exists = [](const std::optional<WrittenTime>& time) {
    return time && time->month >= 1 && time->month <= 12 && time->day >= 1 && time->day <= 31;
  };
  const auto day_first = ParseWrittenTime(cell, DateOrder::kDayFirst);
  const auto month_first = ParseWrittenTime(cell, DateOrder::kMonthFirst);
  const bool is_time = exists(day_first) || exists(month_first);
  ++(is_time ? times_.count : times_.others);
  if (!is_time) return;
  times_.with_clock |= Contains(cell, ":");
  times_.day_first |= !exists(month_first);
  times_.month_first |= !exists(day_first);
  const auto unguided = ParseWrittenTime(cell, DateOrder::kUnknown);
  times_.ambiguous |= !unguided || unguided->ambiguous;
  times_.without_offset |= !(exists(day_first) ? day_first : month_first).value().offset_seconds;
}

}  // namespace reckon::statements
