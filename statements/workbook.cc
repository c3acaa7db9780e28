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

// A spreadsheet keeps 15 digits, so 12.300000000000001 is 12.3, and a longer id is no longer what was typed.
std::string AsShown(std::string_view stored) {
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
  explicit PartSource(archive* zip) : zip_(zip) {}

  size_t Read(std::span<char> buffer) override {
    const auto size = archive_read_data(zip_, buffer.data(), buffer.size());
    if (size < 0) RefuseArchive(zip_);
    unpacked_ += size;
    CheckSize(unpacked_);
    return static_cast<size_t>(size);
  }

  static void CheckSize(int64_t bytes) {
    if (bytes > Workbook::kMaxPartBytes)
      Refuse("a sheet is larger than the limit of {} bytes", Workbook::kMaxPartBytes);
  }

 private:
  archive* zip_;
  int64_t unpacked_ = 0;
};

}  // namespace

// Reads the parts that say where the sheets are, and the table of strings.
class Workbook::Index : public XmlHandler {
 public:
  explicit Index(Workbook& book) : book_(book) {}

  void Read() {
    if (!book_.ReadPart("xl/_rels/workbook.xml.rels", *this) || !book_.ReadPart("xl/workbook.xml", *this)) {
      Refuse("the ZIP is not an XLSX workbook");
    }
    book_.ReadPart(strings_part_, *this);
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
  Workbook& book_;
  std::map<std::string, std::string> parts_;
  std::string strings_part_ = "xl/sharedStrings.xml";
};

class Workbook::SheetReader : public XmlHandler {
 public:
  SheetReader(const Workbook& book, Position& position, const RowSink& sink)
      : book_(book), position_(position), sink_(sink) {}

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
      cells_.back() = {is_number ? AsShown(text) : std::string(text), is_number};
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
  const RowSink& sink_;
  std::vector<SheetCell> cells_;
  std::string type_;
  uint32_t row_ = 0;
  size_t row_bytes_ = 0;
};

Workbook::Workbook(ByteSource& bytes) {
  std::string chunk(size_t{64} * 1024, '\0');
  while (const size_t size = bytes.Read(chunk)) {
    packed_.append(chunk, 0, size);
    if (packed_.size() > kMaxPackedBytes) Refuse("the workbook is larger than the limit of {} bytes", kMaxPackedBytes);
  }
  Index(*this).Read();
}

bool Workbook::ReadPart(std::string_view name, XmlHandler& handler) const {
  const std::unique_ptr<archive, int (*)(archive*)> zip(archive_read_new(), archive_read_free);
  archive_read_support_format_zip_seekable(zip.get());
  if (archive_read_open_memory(zip.get(), packed_.data(), packed_.size()) != ARCHIVE_OK) RefuseArchive(zip.get());
  for (archive_entry* entry = nullptr;;) {
    const int status = archive_read_next_header(zip.get(), &entry);
    if (status == ARCHIVE_EOF) return false;
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) RefuseArchive(zip.get());
    const char* const path = archive_entry_pathname(entry);
    if (path == nullptr || name != path) continue;
    PartSource::CheckSize(archive_entry_size(entry));
    PartSource part(zip.get());
    Position within_part;
    ReadXml(part, "", handler, within_part);
    return true;
  }
}

std::string_view Workbook::SharedString(std::string_view index) const {
  const auto at = ParseNumber<size_t>(index);
  if (!at || *at >= string_starts_.size() - 1) Refuse("the workbook lacks its string {}", Quoted(index));
  return std::string_view(strings_).substr(string_starts_[*at], string_starts_[*at + 1] - string_starts_[*at]);
}

void Workbook::ReadSheet(const Sheet& sheet, Position& position, const RowSink& sink) const {
  SheetReader reader(*this, position, sink);
  if (!ReadPart(sheet.part, reader)) Refuse("the workbook lacks its sheet {}", Quoted(sheet.name));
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
  const auto date = absl::FormatCivilTime(absl::CivilDay(time));
  return millis % kMillisPerDay == 0 ? date : date + " " + clock;
}

}  // namespace reckon::statements
