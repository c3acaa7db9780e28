#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "domain/calendar.h"
#include "domain/money.h"
#include "domain/names.h"

// Results go to standard output. Text from outside stays text: a terminal gets no control characters, and a
// spreadsheet no formulas.
namespace reckon::jobs {

enum class OutputFormat : uint8_t { kTable, kJson, kCsv };
constexpr auto NamesOf(OutputFormat) { return Names("table", "json", "csv"); }

// Minor units in JSON and CSV, major units in a table.
struct Amount {
  int64_t minor;
  Currency currency;
};

// Already JSON, and embedded as such.
struct RawJson {
  std::string text;
};

class Cell {
 public:
  using Value = std::variant<std::monostate, bool, int64_t, std::string, Amount, RawJson>;

  Cell() = default;
  Cell(bool flag) : value_(flag) {}
  Cell(std::integral auto number) : value_(static_cast<int64_t>(number)) {}
  Cell(std::string text) : value_(std::move(text)) {}
  Cell(std::string_view text) : value_(std::string(text)) {}
  Cell(const char* text) : value_(std::string(text)) {}
  Cell(Named auto value) : Cell(Name(value)) {}
  Cell(Amount amount) : value_(amount) {}
  Cell(RawJson json) : value_(std::move(json)) {}
  Cell(Currency currency) : Cell(currency.code()) {}
  Cell(ReconDate date) : Cell(FormatDate(date)) {}
  template <class T>
  Cell(const std::optional<T>& value) : Cell(value ? Cell(*value) : Cell()) {}

  const Value& value() const { return value_; }

 private:
  Value value_;
};

using Fields = std::vector<std::pair<std::string, Cell>>;

// Rows under named columns. JSON and CSV are streamed; a table is printed by Finish.
class Listing {
 public:
  // A table leaves out the columns whose names start with "+", and the "_minor" of the others.
  Listing(OutputFormat format, std::vector<std::string> columns);

  void Add(const std::vector<Cell>& row);
  // A table without rows prints `if_empty` instead.
  void Finish(std::string_view if_empty);

 private:
  OutputFormat format_;
  std::vector<std::string> columns_;
  std::vector<bool> in_table_;
  std::vector<std::vector<Cell>> table_rows_;
  size_t count_ = 0;
};

// A listing whose columns are those of its rows. `blank` gives them where there is no row.
void PrintRows(OutputFormat format, const Fields& blank, const std::vector<Fields>& rows, std::string_view if_empty);

template <class Item>
void PrintItems(OutputFormat format, const std::vector<Item>& items, Fields (*fields_of)(const Item&),
                std::string_view if_empty) {
  std::vector<Fields> rows;
  rows.reserve(items.size());
  for (const Item& item : items) rows.push_back(fields_of(item));
  PrintRows(format, fields_of(Item()), rows, if_empty);
}

struct Part {
  std::string name;
  std::vector<Fields> rows;
};

// One object with lists inside it. As CSV it is the first of the parts, or the fields if there is none.
void PrintDocument(OutputFormat format, const Fields& fields, const std::vector<Part>& parts = {});
void PrintLine(std::string_view text);
// To standard error.
void PrintProgress(std::string_view text);

std::string JsonObject(const Fields& fields);
std::optional<std::string> TimeText(std::optional<Instant> instant, absl::TimeZone zone);

}  // namespace reckon::jobs
