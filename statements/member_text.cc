#include "statements/member_text.h"

#include "statements/look_alikes.h"
#include "statements/reader.h"

namespace reckon::statements {
namespace {

constexpr size_t kHeadBytes = 8192;

std::string HeadOfSheet(const Workbook& book, const Workbook::Sheet& sheet) {
  SheetText text(book, sheet);
  return HeadOf(text);
}

// Where no sheet shows the format, the first with any text is taken, so that the parser can say what it lacks.
const Workbook::Sheet& SheetInFormat(const Workbook& book, const Format& format, std::string_view name) {
  const Workbook::Sheet* found = nullptr;
  const Workbook::Sheet* first_filled = nullptr;
  for (const auto& sheet : book.sheets()) {
    if (!name.empty() && sheet.name != name) continue;
    const std::string head = HeadOfSheet(book, sheet);
    if (first_filled == nullptr && !Trim(head).empty()) first_filled = &sheet;
    if (!format.recognises(head)) continue;
    if (found != nullptr) {
      Refuse("the sheets {} and {} both hold records; remove one, or set sheet", Quoted(found->name),
             Quoted(sheet.name));
    }
    found = &sheet;
  }
  if (first_filled == nullptr && !name.empty()) Refuse("the workbook has no sheet {} with text", Quoted(name));
  if (first_filled == nullptr) Refuse("the workbook is empty");
  return found != nullptr ? *found : *first_filled;
}

}  // namespace

MemberText::MemberText(ByteSource& bytes, const Format& format, std::string_view encoding, const FileMapping& mapping)
    : encoding_(encoding), head_(HeadOf(bytes)), whole_(head_, &bytes) {
  if (head_.starts_with("\xd0\xcf\x11\xe0")) {
    Refuse("this is an XLS file, or a workbook with a password; save it as XLSX or CSV");
  }
  if (!head_.starts_with("PK\x03\x04")) {
    RefuseLookAlike(DecodedHead(head_, encoding), &format);
    return;
  }
  const Workbook& book = book_.emplace(whole_);
  const Workbook::Sheet& sheet = SheetInFormat(book, format, mapping.sheet);
  RefuseLookAlike(HeadOfSheet(book, sheet), &format);
  sheet_.emplace(book, sheet, mapping.row.decimal_mark.value_or('.'));
}

std::string HeadOf(ByteSource& bytes) { return HeadOf(bytes, kHeadBytes); }

std::string HeadOf(ByteSource& bytes, size_t size) {
  std::string head(size, '\0');
  head.resize(ReadFully(bytes, head));
  return head;
}

std::string HeadOrWorkbook(ByteSource& bytes) {
  std::string head = HeadOf(bytes);
  // Workbook refuses what is over its limit.
  for (bool more = IsWorkbook(head); more && head.size() <= Workbook::kMaxPackedBytes;) {
    const std::string piece = HeadOf(bytes);
    head += piece;
    more = !piece.empty();
  }
  return head;
}

std::string DecodedHead(std::string_view head, std::string_view encoding) {
  MemorySource bytes(head);
  Decoder text(bytes, encoding);
  return HeadOf(text);
}

const Format& RecogniseWorkbook(std::string_view packed) {
  MemorySource bytes(packed);
  const Workbook book(bytes);
  for (const auto& sheet : book.sheets()) {
    const std::string head = HeadOfSheet(book, sheet);
    RefuseLookAlike(head, nullptr);
    for (const Format* format : AllFormats()) {
      if (format->recognises(head)) return *format;
    }
  }
  return FormatNamed("mapped");
}

}  // namespace reckon::statements
