#include "jobs/output.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "messages/value.h"

namespace reckon::jobs {
namespace {

using json::Units;

void Write(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

std::string JsonText(const Cell& cell) {
  const auto& value = cell.value();
  if (std::holds_alternative<std::monostate>(value)) return "null";
  const std::string text = PlainText(cell, Units::kMinor);
  const bool quoted = std::holds_alternative<std::string>(value) || std::holds_alternative<json::NameList>(value);
  return quoted ? json::Dump(text) : text;
}

void WriteCsvRow(const std::vector<Cell>& row) {
  std::string line;
  for (const Cell& cell : row) line += CsvText(cell, Units::kMinor) + ',';
  line.back() = '\n';
  Write(line);
}

// Characters of three bytes or more are nearly all East Asian here, and two columns wide.
size_t WidthOf(std::string_view text) {
  size_t width = 0;
  for (const unsigned char byte : text) width += byte >= 0xE3 ? 2 : byte < 0x80 || byte >= 0xC0 ? 1 : 0;
  return width;
}

std::string ForTerminal(std::string_view text) {
  std::string safe;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool c1_control = byte == 0xC2 && i + 1 < text.size() && static_cast<unsigned char>(text[i + 1]) < 0xA0;
    if (c1_control) {
      safe += fmt::format("\\u{:04x}", static_cast<unsigned char>(text[++i]));
    } else if (byte < 0x20 || byte == 0x7F) {
      safe += fmt::format("\\x{:02x}", byte);
    } else {
      safe += text[i];
    }
  }
  return safe;
}

void WriteTable(const std::vector<std::vector<Cell>>& rows) {
  std::vector<std::vector<std::string>> texts;
  std::vector<size_t> widths(rows.front().size());
  std::vector<bool> numeric(widths.size());
  for (const auto& row : rows) {
    auto& line = texts.emplace_back();
    for (size_t i = 0; i < row.size(); ++i) {
      line.push_back(ForTerminal(PlainText(row[i], Units::kMajor)));
      widths[i] = std::max(widths[i], WidthOf(line.back()));
      if (std::holds_alternative<int64_t>(row[i].value()) || std::holds_alternative<Amount>(row[i].value()))
        numeric[i] = true;
    }
  }
  for (const auto& cells : texts) {
    std::string line;
    for (size_t i = 0; i < cells.size(); ++i) {
      const std::string padding(widths[i] - WidthOf(cells[i]), ' ');
      line += (numeric[i] ? padding + cells[i] : cells[i] + padding) + "  ";
    }
    Write(line.substr(0, line.find_last_not_of(' ') + 1) + '\n');
  }
}

void PrintPart(OutputFormat format, const std::vector<Fields>& rows) {
  if (!rows.empty()) PrintRows(format, rows.front(), rows, "");
}

std::string_view WithoutMark(std::string_view name) { return name.substr(name.starts_with('+') ? 1 : 0); }

}  // namespace

Listing::Listing(OutputFormat format, std::vector<std::string> columns)
    : format_(format), columns_(std::move(columns)) {
  auto& headings = table_rows_.emplace_back();
  for (std::string& column : columns_) {
    in_table_.push_back(!column.starts_with('+'));
    column = WithoutMark(column);
    if (in_table_.back()) headings.emplace_back(json::WithoutMinor(column));
  }
  if (format_ == OutputFormat::kCsv) WriteCsvRow({columns_.begin(), columns_.end()});
}

void Listing::Add(const std::vector<Cell>& row) {
  ++count_;
  if (format_ == OutputFormat::kCsv) return WriteCsvRow(row);
  if (format_ == OutputFormat::kJson) {
    Fields fields;
    for (size_t i = 0; i < row.size(); ++i) fields.emplace_back(columns_[i], row[i]);
    return Write((count_ == 1 ? "[\n  " : ",\n  ") + JsonObject(fields));
  }
  // A very long table is printed in pieces, so that it need not fit in memory.
  constexpr size_t kRowsInPiece = 50'000;
  if (table_rows_.size() > kRowsInPiece) WriteTable(std::exchange(table_rows_, {}));
  auto& shown = table_rows_.emplace_back();
  for (size_t i = 0; i < row.size(); ++i) {
    if (in_table_[i]) shown.push_back(row[i]);
  }
}

void Listing::Finish(std::string_view if_empty) {
  if (format_ == OutputFormat::kJson) Write(count_ == 0 ? "[]\n" : "\n]\n");
  if (format_ != OutputFormat::kTable) return;
  if (count_ == 0) return PrintLine(if_empty);
  WriteTable(table_rows_);
}

void PrintRows(OutputFormat format, const Fields& blank, const std::vector<Fields>& rows, std::string_view if_empty) {
  std::vector<std::string> columns;
  for (const auto& [name, cell] : blank) columns.push_back(name);
  Listing listing(format, columns);
  for (const Fields& row : rows) {
    std::vector<Cell> cells;
    for (const auto& [name, cell] : row) cells.push_back(cell);
    listing.Add(cells);
  }
  listing.Finish(if_empty);
}

void PrintDocument(OutputFormat format, const Fields& fields, const std::vector<Part>& parts) {
  if (format == OutputFormat::kCsv)
    return PrintPart(format, parts.empty() ? std::vector<Fields>{fields} : parts.front().rows);
  if (format == OutputFormat::kJson) {
    Fields all = fields;
    for (const Part& part : parts) {
      std::string list;
      for (const Fields& row : part.rows) list += (list.empty() ? "" : ",") + JsonObject(row);
      all.emplace_back(part.name, RawJson{"[" + list + "]"});
    }
    return Write(json::Dump(json::Value::parse(JsonObject(all)), 2) + '\n');
  }
  std::vector<std::vector<Cell>> lines;
  for (const auto& [name, cell] : fields) {
    const std::string text = PlainText(cell, Units::kMajor);
    if (!name.starts_with('+') && !text.empty()) lines.push_back({json::WithoutMinor(name), text});
  }
  WriteTable(lines);
  for (const Part& part : parts) {
    if (part.rows.empty() || part.name.starts_with('+')) continue;
    Write(fmt::format("\n{}:\n", part.name));
    PrintPart(format, part.rows);
  }
}

void PrintLine(std::string_view text) { Write(ForTerminal(text) + '\n'); }

void PrintProgress(std::string_view text) {
  std::fflush(stdout);
  fmt::print(stderr, "{}\n", ForTerminal(text));
}

std::string JsonObject(const Fields& fields) {
  std::string text;
  for (const auto& [name, cell] : fields) {
    text += fmt::format("{}{}:{}", text.empty() ? "" : ",", json::Dump(WithoutMark(name)), JsonText(cell));
  }
  return "{" + text + "}";
}

std::optional<std::string> TimeText(std::optional<Instant> instant, absl::TimeZone zone) {
  return instant ? std::optional(FormatInstant(std::chrono::floor<std::chrono::seconds>(*instant), zone))
                 : std::nullopt;
}

}  // namespace reckon::jobs
