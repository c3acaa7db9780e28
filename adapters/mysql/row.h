#pragma once

#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "domain/calendar.h"
#include "domain/money.h"
#include "domain/names.h"

namespace reckon::mysql {

// Empty for NULL.
using Cell = std::optional<std::string_view>;

// One row of a result, read from left to right. Views last until the next row.
class Row {
 public:
  explicit Row(std::span<const Cell> cells) : cells_(cells) {}

  template <class... Targets>
  void Read(Targets&... targets) {
    (Take(targets), ...);
  }

  template <class T>
  T Next() {
    T value{};
    Take(value);
    return value;
  }

  std::span<const Cell> rest() const { return cells_; }

 private:
  template <class T>
  void Take(std::optional<T>& target) {
    target.reset();
    if (cells_.front()) return Take(target.emplace());
    cells_ = cells_.subspan(1);
  }

  template <class T>
  void Take(T& target) {
    Convert(cells_.front().value_or(""), target);
    cells_ = cells_.subspan(1);
  }

  static uint64_t Bits(std::string_view number);
  template <std::integral T>
  static void Convert(std::string_view text, T& target) {
    target = static_cast<T>(Bits(text));
  }
  template <Named Enum>
  static void Convert(std::string_view text, Enum& target) {
    target = FromName<Enum>(text);
  }
  static void Convert(std::string_view text, std::string_view& target) { target = text; }
  static void Convert(std::string_view text, std::string& target) { target = text; }
  static void Convert(std::string_view text, Currency& target);
  static void Convert(std::string_view text, ReconDate& target);
  static void Convert(std::string_view text, Instant& target);

  std::span<const Cell> cells_;
};

}  // namespace reckon::mysql
