#include "statements/workbook.h"

#include <absl/time/civil_time.h>
#include <archive.h>
#include <archive_entry.h>

#include <charconv>
#include <cmath>
#include <map>
#include <memory>
#include <optional>

#include "statements/header.h"

namespace reckon::statements {
namespace {

template <class Number>
std::optional<Number> ParseNumber(std::string_view text) {
  Number number{};
  const char* const end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

// Such as 12 or 12.3, which AsShown would only write again.
bool IsShortAndPlain(std::string_view number) {
  constexpr size_t kMostDigits = 15;
  if (number.empty() || number.size() > kMostDigits || number[0] == '0') return false;
  const size_t point = number.find('.');
  return IsDigits(number.substr(0, point)) &&
         (point == number.npos || (IsDigits(number.substr(point + 1)) && number.back() != '0'));
}

// A spreadsheet keeps 15 digits, so 12.300000000000001 is 12.3, and a longer id is no longer what was typed.
std::string AsShown(std::string_view stored) {
  if (IsShortAndPlain(stored)) return std::string(stored);
  const auto number = ParseNumber<double>(stored);
  return number ? fmt::format("{:.15G}", *number) : std::string(stored);
}

// "AB12" is column 27, from zero.
size_t ColumnOf(std::string_view reference) {
  size_t column = 0;
  for (size_t at = 0; at < reference.size() && IsLetter(reference[at]) && column <= kMaxColumns; ++at) {
    column = column * 26 + static_cast<size_t>(reference[at] & 0x1f);
  }
  return column - 1;
}

[[noreturn]] void RefuseArchive(archive* zip) {
  const char* const cause = archive_error_string(zip);
  Refuse("the workbook is cut or damaged: {}", Quoted(cause != nullptr ? cause : "no cause given"));
}

class PartSource : public ByteSource {
 public:
  PartSource(std::string_view packed, std::string_view name) {
    archive_read_support_format_zip_seekable(zip_.get());
    if (archive_read_open_memory(zip_.get(), packed.data(), packed.size()) != ARCHIVE_OK) RefuseArchive(zip_.get());
    for (archive_entry* entry = nullptr; !found_;) {
      const int status = archive_read_next_header(zip_.get(), &entry);
      if (status == ARCHIVE_EOF) return;
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN) RefuseArchive(zip_.get());
      const char* const path = archive_entry_pathname(entry);
      found_ = path != nullptr && name == path;
      if (found_) CheckSize(archive_entry_size(entry));
    }
  }

  bool found() const { return found_; }

  size_t Read(std::span<char> buffer) override {
    const auto size = archive_read_data(zip_.get(), buffer.data(), buffer.size());
    if (size < 0) RefuseArchive(zip_.get());
    unpacked_ += size;
    CheckSize(unpacked_);
    return static_cast<size_t>(size);
  }

 private:
  static void CheckSize(int64_t bytes) {
    if (bytes > Workbook::kMaxPartBytes)
      Refuse("a sheet is larger than the limit of {} bytes", Workbook::kMaxPartBytes);
  }

  std::unique_ptr<archive, int (*)(archive*)> zip_{archive_read_new(), archive_read_free};
  bool found_ = false;
  int64_t unpacked_ = 0;
};

// The number formats that a workbook need not define: ECMA-376 part 1, 18.8.30.
bool IsBuiltInTimeFormat(uint16_t id) {
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) || (id >= 50 && id <= 58);
}

// Such as dd/mm/yyyy, but not [Red]0.00 or 0 "days".
bool IsTimeFormat(std::string_view code) {
  for (size_t at = 0; at < code.size(); ++at) {
    const auto letter = code.substr(at, 1);
    if (Contains("ydhsYDHS", letter)) return true;
    if (Contains("\\_*", letter)) ++at;
    if (Contains("\"[", letter)) at = std::min(code.find(letter == "[" ? ']' : '"', at + 1), code.size());
  }
  return false;
}

}  // namespace

// Reads the parts that say where the sheets are, the table of strings, and the styles.
class Workbook::Index : public XmlHandler {
 public:
  explicit Index(Workbook& book) : book_(book) {}

  void Read() {
    if (!book_.ReadPart("xl/_rels/workbook.xml.rels", *this) || !book_.ReadPart("xl/workbook.xml", *this)) {
      Refuse("the ZIP is not an XLSX workbook");
    }
    book_.ReadPart(strings_part_, *this);
    book_.ReadPart("xl/styles.xml", *this);
  }

  void Open(std::string_view path, const XmlAttributes& attributes) override {
    if (path == "/Relationships/Relationship") {
      auto target = attributes.Get("Target");
      const auto part = Take(target, "/") ? std::string(target) : "xl/" + std::string(target);
      if (attributes.Get("Type").ends_with("/sharedStrings")) strings_part_ = part;
      parts_[std::string(attributes.Get("Id"))] = part;
    } else if (path == "/workbook/sheets/sheet") {
      book_.sheets_.push_back({std::string(attributes.Get("name")), parts_[std::string(attributes.Get("id"))]});
    } else if (path == "/workbook/workbookPr") {
      book_.counts_from_1904_ = attributes.Get("date1904") == "1" || attributes.Get("date1904") == "true";
    } else if (path == "/styleSheet/numFmts/numFmt") {
      time_formats_[FormatId(attributes)] = IsTimeFormat(attributes.Get("formatCode"));
    } else if (path == "/styleSheet/cellXfs/xf") {
      const uint16_t id = FormatId(attributes);
      book_.shows_time_.push_back(time_formats_.contains(id) ? time_formats_[id] : IsBuiltInTimeFormat(id));
    }
    constexpr size_t kMostParts = 1000;
    if (parts_.size() > kMostParts || book_.sheets_.size() > kMostParts) {
      Refuse("the workbook has more than the limit of {} sheets", kMostParts);
    }
  }

  void Close(std::string_view path, std::string_view text) override {
    if (path == "/sst/si/t" || path == "/sst/si/r/t") book_.strings_.append(text);
    if (path == "/sst/si") book_.string_starts_.push_back(static_cast<uint32_t>(book_.strings_.size()));
    if (book_.strings_.size() + book_.string_starts_.size() * sizeof(uint32_t) > kMaxStringBytes) {
      Refuse("the workbook's text is larger than the limit of {} bytes", kMaxStringBytes);
    }
  }

 private:
  static uint16_t FormatId(const XmlAttributes& attributes) {
    return ParseNumber<uint16_t>(attributes.Get("numFmtId")).value_or(0);
  }

  Workbook& book_;
  std::map<uint16_t, bool> time_formats_;
  std::map<std::string, std::string> parts_;
  std::string strings_part_ = "xl/sharedStrings.xml";
};

class Workbook::SheetReader : public XmlHandler {
 public:
  SheetReader(const Workbook& book, Position& position, RowSink sink)
      : book_(book), position_(position), sink_(std::move(sink)) {}

  void Open(std::string_view path, const XmlAttributes& attributes) override {
    if (!Take(path, kRow)) return;
    if (path.empty()) {
      row_ = ParseNumber<uint32_t>(attributes.Get("r")).value_or(row_ + 1);
      position_.line = row_;
      cells_.clear();
      row_bytes_ = 0;
    } else if (path == "/c") {
      const auto reference = attributes.Get("r");
      const size_t column = reference.empty() ? cells_.size() : ColumnOf(reference);
      if (column < cells_.size() || column >= kMaxColumns) Refuse("the cell {} is out of place", Quoted(reference));
      cells_.resize(column + 1);
      type_ = attributes.Get("t");
      const size_t style = ParseNumber<size_t>(attributes.Get("s")).value_or(0);
      shows_time_ = style < book_.shows_time_.size() && book_.shows_time_[style];
    }
  }

  void Close(std::string_view path, std::string_view text) override {
    if (!Take(path, kRow)) return;
    if (path.empty()) {
      sink_(cells_);
    } else if (path == "/c/f") {
      // Stays if the formula was never worked out.
      cells_.back().text = "#N/A";
    } else if (path == "/c/v" && (!text.empty() || type_ == "str")) {
      const bool is_number = type_.empty() || type_ == "n";
      if (type_ == "s") text = book_.SharedString(text);
      cells_.back() = {is_number ? AsShown(text) : std::string(text), is_number, is_number && shows_time_};
    } else if (path == "/c/is/t" || path == "/c/is/r/t") {
      cells_.back().text.append(text);
    }
    row_bytes_ += text.size();
    if (row_bytes_ > kMaxLineBytes) Refuse("the row is longer than the limit of {} bytes", kMaxLineBytes);
  }

 private:
  static constexpr std::string_view kRow = "/worksheet/sheetData/row";

  const Workbook& book_;
  Position& position_;
  RowSink sink_;
  std::vector<SheetCell> cells_;
  std::string type_;
  bool shows_time_ = false;
  uint32_t row_ = 0;
  size_t row_bytes_ = 0;
};

struct Workbook::Rows::State {
  State(const Workbook& book, const Sheet& sheet, Position& position, RowSink sink)
      : part(book.packed_, sheet.part), reader(book, position, std::move(sink)), xml(part, reader, within_part) {}

  PartSource part;
  SheetReader reader;
  Position within_part;
  XmlSteps xml;
};

Workbook::Rows::Rows(const Workbook& book, const Sheet& sheet, Position& position, RowSink sink)
    : state_(std::make_unique<State>(book, sheet, position, std::move(sink))) {
  if (!state_->part.found()) Refuse("the workbook lacks its sheet {}", Quoted(sheet.name));
}

Workbook::Rows::~Rows() = default;

bool Workbook::Rows::ReadMore() { return state_->xml.ReadMore(); }

Workbook::Workbook(ByteSource& bytes) {
  std::string chunk(size_t{64} * 1024, '\0');
  while (const size_t size = bytes.Read(chunk)) {
    packed_.append(chunk, 0, size);
    if (packed_.size() > kMaxPackedBytes) Refuse("the workbook is larger than the limit of {} bytes", kMaxPackedBytes);
  }
  Index(*this).Read();
}

bool Workbook::ReadPart(std::string_view name, XmlHandler& handler) const {
  PartSource part(packed_, name);
  Position within_part;
  if (part.found()) ReadXml(part, "", handler, within_part);
  return part.found();
}

std::string_view Workbook::SharedString(std::string_view index) const {
  const auto at = ParseNumber<size_t>(index);
  if (!at || *at >= string_starts_.size() - 1) Refuse("the workbook lacks its string {}", Quoted(index));
  return std::string_view(strings_).substr(string_starts_[*at], string_starts_[*at + 1] - string_starts_[*at]);
}

void Workbook::ReadSheet(const Sheet& sheet, Position& position, const RowSink& sink) const {
  Rows rows(*this, sheet, position, sink);
  while (rows.ReadMore()) {
  }
}

std::string Workbook::TimeOf(std::string_view number) const {
  constexpr double kMostDays = 110'000;
  constexpr int64_t kMillisPerDay = 86'400'000;
  const double days = ParseNumber<double>(number).value_or(-1);
  if (!(days >= 0 && days < kMostDays)) return std::string(number);
  const int64_t millis = std::llround(days * kMillisPerDay);
  const absl::CivilSecond start = counts_from_1904_ ? absl::CivilDay(1904, 1, 1) : absl::CivilDay(1899, 12, 30);
  const absl::CivilSecond time = start + millis / 1000;
  auto clock = fmt::format("{:02}:{:02}:{:02}.{:03}", time.hour(), time.minute(), time.second(), millis % 1000);
  if (millis < kMillisPerDay) return clock;
  const auto date = fmt::format("{}-{:02}-{:02}", time.year(), time.month(), time.day());
  return millis % kMillisPerDay == 0 ? date : date + " " + clock;
}

}  // namespace reckon::statements
