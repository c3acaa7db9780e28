#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>

#include "adapters/mysql/connection.h"

namespace reckon::mysql {

// Rows in LOAD DATA's own text form: tabs between cells, and a line feed after each row.
class BulkRows {
 public:
  template <class... Values>
  void Add(const Values&... values) {
    ((Append(values), text_ += '\t'), ...);
  }
  void EndRow() { text_.back() = '\n'; }

  std::string_view text() const { return text_; }
  void Clear() { text_.clear(); }

 private:
  void Append(std::string_view bytes);
  void Append(Currency currency) { text_ += currency.code(); }
  void Append(ReconDate date);
  void Append(std::integral auto number) {
    char digits[24];
    text_.append(digits, std::to_chars(digits, std::end(digits), +number).ptr);
  }
  template <class T>
  void Append(const std::optional<T>& value) {
    if (value) return Append(*value);
    text_ += "\\N";
  }

  std::string text_;
  // Rows come sorted by day, so one formatted date serves long runs of them.
  std::optional<ReconDate> last_date_;
  std::string last_date_text_;
};

// About 20,000 rows: larger loads are no faster.
inline constexpr size_t kBulkBytes = 2 << 20;

// Stores every row unchanged, or throws. Call it inside a transaction.
void BulkLoad(Connection& db, const Sql& table, const Sql& columns, std::string_view rows);

}  // namespace reckon::mysql
