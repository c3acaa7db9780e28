#pragma once

#include <concepts>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>

#include "domain/calendar.h"
#include "domain/money.h"
#include "domain/names.h"

namespace reckon::mysql {

// SQL text in which values can only appear as literals: the pattern is a string constant, and each ? takes the next
// value. A range gives a comma-separated list, and another Sql is spliced in. Binding would cost each
// statement a second round trip.
class Sql {
 public:
  Sql() = default;

  template <size_t N, class... Values>
  Sql(const char (&pattern)[N], const Values&... values) {  // Implicit, so that a constant is a statement.
    Add(pattern, values...);
  }

  template <size_t N, class... Values>
  Sql& Add(const char (&pattern)[N], const Values&... values) {
    std::string_view rest(pattern, N - 1);
    ((AppendUpToMark(rest), Append(values)), ...);
    text_ += rest;
    return *this;
  }

  // Adds "(value, ...)" to a list of rows.
  template <class... Values>
  void AddRow(const Values&... values) {
    text_ += text_.empty() ? "(" : ",(";
    ((Append(values), text_ += ','), ...);
    text_.back() = ')';
  }

  // For text that is Reckon's own or the operator's configured query, never for data.
  static Sql Trusted(std::string_view text);
  static Sql Identifier(std::string_view name);

  const std::string& text() const { return text_; }
  bool empty() const { return text_.empty(); }

 private:
  void AppendUpToMark(std::string_view& rest);
  void Append(std::string_view bytes);
  void Append(const std::string& bytes) { Append(std::string_view(bytes)); }
  void Append(const char* bytes) { Append(std::string_view(bytes)); }
  void Append(const Sql& fragment) { text_ += fragment.text_; }
  void Append(ReconDate date) { Append(FormatDate(date)); }
  void Append(Instant instant);
  void Append(Currency currency) { Append(currency.code()); }
  void Append(std::integral auto number) { text_ += std::to_string(+number); }
  void Append(Named auto value) { Append(Name(value)); }

  template <class T>
  void Append(const std::optional<T>& value) {
    if (value) return Append(*value);
    text_ += "NULL";
  }

  template <std::ranges::range Range>
    requires(!std::convertible_to<Range, std::string_view>)
  void Append(const Range& values) {
    if (std::ranges::empty(values)) text_ += "NULL,";
    for (const auto& value : values) {
      Append(value);
      text_ += ',';
    }
    text_.pop_back();
  }

  std::string text_;
};

}  // namespace reckon::mysql
