#pragma once

#include <algorithm>
#include <charconv>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>

#include "adapters/mysql/row.h"

namespace reckon::mysql {

// Rows in LOAD DATA's own text form: tabs between cells, and a line feed after each row.
class BulkRows {
 public:
  template <class... Values>
  void Add(const Values&... values) {
    const size_t most = size_ + ((MostBytes(values) + 1) + ...);
    if (most > buffer_.size()) buffer_.resize(most + kSpareBytes);
    char* out = &buffer_[size_];
    ((out = Write(values, out), *out++ = '\t'), ...);
    size_ = out - buffer_.data();
  }
  void EndRow() { buffer_[size_ - 1] = '\n'; }

  std::string_view text() const { return {buffer_.data(), size_}; }
  void Clear() { size_ = 0; }

 private:
  static constexpr size_t kSpareBytes = 16 << 10;
  static constexpr size_t kMostFigureBytes = 24;

  static size_t MostBytes(std::string_view bytes) { return 2 * bytes.size(); }
  static size_t MostBytes(Named auto value) { return Name(value).size(); }
  template <class Figure>
  static size_t MostBytes(const Figure& /*figure*/)
    requires(!std::ranges::range<Figure> && !Named<Figure>)
  {
    return kMostFigureBytes;
  }
  template <class T>
  static size_t MostBytes(const std::optional<T>& value) {
    return value ? MostBytes(*value) : kMostFigureBytes;
  }

  static char* WriteEscaped(std::string_view bytes, char* out);
  static char* Write(std::string_view bytes, char* out) { return bytes.empty() ? out : WriteEscaped(bytes, out); }
  static char* Write(Currency currency, char* out) { return std::ranges::copy(currency.code(), out).out; }
  static char* Write(Named auto value, char* out) { return std::ranges::copy(Name(value), out).out; }
  char* Write(ReconDate date, char* out);
  static char* Write(std::integral auto number, char* out) {
    return std::to_chars(out, out + kMostFigureBytes, +number).ptr;
  }
  template <class T>
  char* Write(const std::optional<T>& value, char* out) {
    return value ? Write(*value, out) : std::copy_n("\\N", 2, out);
  }

  std::string buffer_;
  size_t size_ = 0;
  // Rows come sorted by day, so one formatted date serves long runs of them.
  std::optional<ReconDate> last_date_;
  std::string last_date_text_;
};

// Takes the first row off such text, and returns it without its line feed.
std::string_view TakeRow(std::string_view& rows);
int64_t CountRows(std::string_view rows);
// What a cell of such text stands for. It points into `written`, or, if that holds escapes, into `spare`.
Cell ReadCell(std::string_view written, std::string& spare);

}  // namespace reckon::mysql
