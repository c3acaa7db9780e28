#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "statements/xml.h"

namespace reckon::statements {

struct SheetCell {
  // A number has the digits that a spreadsheet shows, and an exponent if it has lost some.
  std::string text;
  bool is_number = false;
  // A number that the sheet shows as a date or a time of day.
  bool is_time = false;
};

// An XLSX file. It is held packed in memory, with its table of strings; sheets are streamed.
class Workbook {
 public:
  static constexpr size_t kMaxPackedBytes = size_t{256} << 20;
  static constexpr size_t kMaxStringBytes = size_t{256} << 20;
  static constexpr int64_t kMaxPartBytes = int64_t{4} << 30;

  struct Sheet {
    std::string name;
    std::string part;
  };
  using RowSink = std::function<void(std::span<SheetCell>)>;

  // A sheet read in steps. The position's line is the row's number.
  class Rows {
   public:
    Rows(const Workbook& book, const Sheet& sheet, Position& position, RowSink sink);
    ~Rows();

    // Hands the next few rows to the sink. False once the sheet has ended, after which it must not be called.
    bool ReadMore();

   private:
    struct State;
    std::unique_ptr<State> state_;
  };

  explicit Workbook(ByteSource& bytes);

  const std::vector<Sheet>& sheets() const { return sheets_; }
  // The position's line is the row's number.
  void ReadSheet(const Sheet& sheet, Position& position, const RowSink& sink) const;
  // A number of days as ISO 8601: a date, a time of day, or both. Other numbers stay as they are.
  std::string TimeOf(std::string_view number) const;

 private:
  class Index;
  class SheetReader;

  bool ReadPart(std::string_view name, XmlHandler& handler) const;
  std::string_view SharedString(std::string_view index) const;

  std::string packed_;
  std::vector<Sheet> sheets_;
  std::string strings_;
  std::vector<uint32_t> string_starts_{0};
  // By the number of a cell's style.
  std::vector<bool> shows_time_;
  bool counts_from_1904_ = false;
};

}  // namespace reckon::statements
