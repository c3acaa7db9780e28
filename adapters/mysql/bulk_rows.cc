#include "adapters/mysql/bulk_rows.h"

namespace reckon::mysql {
namespace {

// Each of these bytes is written as a backslash and the letter at the same place below.
constexpr std::string_view kEscaped("\\\t\n\0", 4);
constexpr std::string_view kLetters = "\\tn0";

}  // namespace

char* BulkRows::WriteEscaped(std::string_view bytes, char* out) {
  for (const char byte : bytes) {
    const bool plain = byte != '\\' && static_cast<unsigned char>(byte) > '\n';
    if (const size_t which = plain ? std::string_view::npos : kEscaped.find(byte); which < kLetters.size()) {
      *out++ = '\\';
      *out++ = kLetters[which];
    } else {
      *out++ = byte;
    }
  }
  return out;
}

char* BulkRows::Write(ReconDate date, char* out) {
  if (date != last_date_) last_date_text_ = FormatDate(last_date_.emplace(date));
  return std::ranges::copy(last_date_text_, out).out;
}

std::string_view TakeRow(std::string_view& rows) {
  const std::string_view row = rows.substr(0, rows.find('\n'));
  rows = rows.substr(row.size() + 1);
  return row;
}

int64_t CountRows(std::string_view rows) {
  int64_t count = 0;
  for (; !rows.empty(); ++count) TakeRow(rows);
  return count;
}

Cell ReadCell(std::string_view written, std::string& spare) {
  if (written == "\\N") return std::nullopt;
  if (written.find('\\') == std::string_view::npos) return written;
  spare.clear();
  for (size_t at = 0; at < written.size(); ++at) {
    spare += written[at] == '\\' ? kEscaped.at(kLetters.find(written.at(++at))) : written[at];
  }
  return spare;
}

}  // namespace reckon::mysql
