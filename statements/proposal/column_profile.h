#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <unordered_set>

namespace reckon::statements {

// What one column's values show, gathered in bounded memory.
class ColumnProfile {
 public:
  static constexpr size_t kMostWords = 30;

  explicit ColumnProfile(std::string name) : name_(std::move(name)) {}

  // `as_time` is how a workbook's number would read as a date. For text, it is the cell again.
  void Add(std::string_view cell, std::string_view as_time);

  const std::string& name() const { return name_; }
  int64_t filled() const { return filled_; }
  // Empty if it has more than kMostWords.
  const std::set<std::string, std::less<>>& words() const { return words_; }
  bool is_unique() const { return !repeats_; }
  bool has_stripe_refund_ids() const { return has_stripe_refund_ids_; }

  struct Amounts {
    // The cells that are amounts, and those that are something else.
    int64_t count = 0;
    int64_t others = 0;
    bool negative = false;
    bool positive = false;
    // The marks that are surely decimal ones, and whether any value reads both ways.
    std::set<char> decimal_marks;
    bool ambiguous = false;
    // What stands beside the digits, such as "€".
    std::set<std::string> signs;
  };
  struct Times {
    int64_t count = 0;
    int64_t others = 0;
    bool all_clocks = true;
    bool with_clock = false;
    bool day_first = false;
    bool month_first = false;
    bool ambiguous = false;
    bool without_offset = false;
    // Of numbers that could count from 1970: how many digits they have.
    std::set<size_t> epoch_digits;
  };
  const Amounts& amounts() const { return amounts_; }
  const Times& times() const { return times_; }

 private:
  void AddAmount(std::string_view cell);
  void AddTime(std::string_view cell);

  std::string name_;
  int64_t filled_ = 0;
  std::set<std::string, std::less<>> words_;
  bool has_many_words_ = false;
  std::unordered_set<size_t> first_hashes_;
  bool repeats_ = false;
  bool has_stripe_refund_ids_ = false;
  Amounts amounts_;
  Times times_;
};

}  // namespace reckon::statements
