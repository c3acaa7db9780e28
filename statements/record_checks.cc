#include "statements/record_checks.h"

#include <array>

#include "statements/text.h"
#include "statements/words.h"

namespace reckon::statements {
namespace {

// 4.2E+27 or 4E+27. 4E27 may be a real id.
[[gnu::noinline]] bool IsScientific(std::string_view text) {
  if (text.size() < 4 || !IsDigit(text[0]) || IsDigit(text[1])) return false;
  const size_t e = text.find_first_of("Ee");
  if (e == std::string_view::npos) return false;
  const bool has_fraction = e > 2 && (text[1] == '.' || text[1] == ',') && IsDigits(text.substr(2, e - 2));
  auto power = text.substr(e + 1);
  const bool has_sign = Take(power, "+");
  return IsDigits(power) && (has_fraction || (e == 1 && has_sign));
}

// 4,200,002. With points, only where it is too long to be a real id of that shape.
[[gnu::noinline]] bool IsGroupedNumber(std::string_view text) {
  constexpr size_t kGroup = 3;
  constexpr size_t kLongestDottedId = 15;
  size_t lead = 0;
  while (lead < kGroup && lead < text.size() && IsDigit(text[lead])) ++lead;
  if (lead == 0 || lead == text.size() || IsDigit(text[lead])) return false;
  const bool dots_count = text.size() > kLongestDottedId;
  for (text.remove_prefix(lead); !text.empty(); text.remove_prefix(kGroup)) {
    const bool marked =
        Take(text, ",") || Take(text, "\u00a0") || Take(text, "\u202f") || (dots_count && Take(text, "."));
    if (!marked || text.size() < kGroup || !IsDigits(text.substr(0, kGroup))) return false;
  }
  return true;
}

bool IsSpreadsheetError(std::string_view text) {
  static constexpr auto kErrors =
      std::to_array<std::string_view>({"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"});
  return text[0] == '#' && std::ranges::count(kErrors, text) > 0;
}

// Needs no loop for the lengths that most ids have. False says nothing.
bool IsShortAscii(std::string_view text) {
  constexpr uint64_t kHighBits = 0x8080808080808080;
  const auto ends = [&](size_t within) {
    return WordAt<uint64_t>(&text[within]) | WordAt<uint64_t>(&text[text.size() - within - 8]);
  };
  if (text.size() > 32 || text.size() < 4) return false;
  if (text.size() >= 16) return ((ends(0) | ends(8)) & kHighBits) == 0;
  if (text.size() >= 8) return (ends(0) & kHighBits) == 0;
  return ((WordAt<uint32_t>(&text.front()) | WordAt<uint32_t>(&text[text.size() - 4])) & kHighBits) == 0;
}

}  // namespace

bool IsPlaceholderSlowly(std::string_view cell) {
  // Not NA or none, which may be a region or a way to pay.
  static constexpr auto kPlaceholders =
      Names("-", "--", "---", "–", "—", "N/A", "n/a", "<NA>", "NaT", "NaN", "nan", "None", "Null");
  return UnlessNull(cell).empty() || std::ranges::count(kPlaceholders, cell) > 0;
}

void CheckId(std::string_view text) {
  if (text.size() > kMaxReferenceBytes) Refuse("{} is longer than {} bytes", Quoted(text), kMaxReferenceBytes);
  if (!IsShortAscii(text) && !IsUtf8(text)) Refuse("cannot read {}", Quoted(text));
  // Nearly every id opens in one of these ways, which no spreadsheet leaves behind.
  if (IsLetter(text[0]) ||
      (text.size() >= 4 && IsDigit(text[0]) && IsDigit(text[1]) && IsDigit(text[2]) && IsDigit(text[3])))
    return;
  if (IsScientific(text) || IsGroupedNumber(text)) {
    Refuse("a spreadsheet turned the id {} into a number; export that column as text", Quoted(text));
  }
  if (IsSpreadsheetError(text)) Refuse("{} is a spreadsheet's error, not a value", Quoted(text));
}

std::string_view KeptText(std::string_view text, size_t most_bytes, std::string& room) {
  const auto goes_on = [](char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; };
  size_t size = std::min(text.size(), most_bytes);
  while (size > 0 && size < text.size() && goes_on(text[size])) --size;
  text = text.substr(0, size);
  if (IsUtf8(text)) return text;
  room = text;
  std::ranges::replace_if(room, [](char c) { return static_cast<unsigned char>(c) >= 0x80; }, '?');
  return room;
}

std::string_view FirstFilled(Cells cells) {
  const auto filled = std::ranges::find_if(cells, [](std::string_view cell) { return !Trim(cell).empty(); });
  return filled != cells.end() ? Trim(*filled) : std::string_view();
}

bool IsTotalsRow(Cells cells) {
  static constexpr auto kWords = Names("total", "totals", "grand total", "sum", "summe", "gesamt", "gesamtsumme",
                                       "totaal", "totale", "somme", "合计", "总计", "合計", "總計", "総計", "汇总");
  // As in "Total:" and "Total (3 rows)".
  auto label = FirstFilled(cells);
  for (const std::string_view mark : {":", "：", "(", "（"}) label = label.substr(0, label.find(mark));
  label = Trim(label);
  return std::ranges::any_of(kWords, [&](std::string_view word) { return SameWords(label, word); });
}

[[gnu::flatten]] void CheckRecord(const RecordView& record) {
  ForEachId(
      [](std::string_view text) {
        if (!text.empty()) CheckId(text);
      },
      record);
  if (record.merchant_ref.empty() && record.channel_ref.empty() && !record.settlement_only) {
    Refuse("the row has neither the merchant's reference nor the channel's");
  }
}

}  // namespace reckon::statements
