#pragma once

#include "domain/record.h"
#include "statements/header.h"
#include "statements/lines.h"
#include "statements/text.h"

namespace reckon::statements {

// Refuses a record without a reference, or whose text is too long, not UTF-8, or ruined by a spreadsheet.
void CheckRecord(const RecordView& record);
// The same for one text, which is not empty.
void CheckId(std::string_view text);
// As much of a name or a remittance text as a record keeps. No money depends on it, so bytes that are not UTF-8 become
// question marks, in `room`, and refuse no file.
std::string_view KeptText(std::string_view text, size_t most_bytes, std::string& room);

// Exports write NULL or \N for an empty cell. Taken as a reference, it would tie unrelated records together.
inline std::string_view UnlessNull(std::string_view cell) {
  return cell == "NULL" || cell == "null" || cell == "\\N" ? std::string_view() : cell;
}

bool IsPlaceholderSlowly(std::string_view cell);
// NULL, or what else people and programs write for no value, such as -, N/A or NaN.
inline bool IsPlaceholder(std::string_view cell) {
  constexpr size_t kLongest = 4;
  return cell.size() <= kLongest && !cell.empty() && !IsDigit(cell[0]) && IsPlaceholderSlowly(cell);
}
inline std::string_view UnlessPlaceholder(std::string_view cell) {
  return IsPlaceholder(cell) ? std::string_view() : cell;
}

// ="007" is how an export keeps a spreadsheet from taking an id for a number.
inline std::string_view IdIn(std::string_view cell) {
  const bool wrapped = cell.size() > 2 && cell.starts_with("=\"") && cell.ends_with('"');
  return wrapped ? cell.substr(2, cell.size() - 3) : UnlessPlaceholder(cell);
}

std::string_view FirstFilled(Cells cells);
// For a row that is no record: whether it looks like the sums that people add below a table.
bool IsTotalsRow(Cells cells);

// Puts the line in front of a refusal that lacks it.
template <class Step>
void NamingTheLine(const Position& position, Step step) {
  try {
    step();
  } catch (const InputRefused& refusal) {
    const std::string_view cause = refusal.what();
    if (cause.starts_with("line ")) throw;
    Refuse("line {}: {}{}", position.line, cause,
           position.unfinished ? " (the file ends within this line, so it may be cut)" : "");
  }
}

}  // namespace reckon::statements
