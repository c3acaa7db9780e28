#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "statements/format.h"
#include "statements/sheet_text.h"

namespace reckon::statements {

// The text that a format reads: a member as it is or, of a workbook, the sheet that is in that format.
// A report that only looks like the format is refused by its name.
class MemberText : public ByteSource {
 public:
  MemberText(ByteSource& bytes, const Format& format, std::string_view encoding, const FileMapping& mapping);

  size_t Read(std::span<char> buffer) override { return sheet_ ? sheet_->Read(buffer) : whole_.Read(buffer); }
  std::string_view encoding() const { return sheet_ ? "UTF-8" : encoding_; }

 private:
  std::string_view encoding_;
  std::string head_;
  MemorySource whole_;
  std::optional<Workbook> book_;
  std::optional<SheetText> sheet_;
};

// The first bytes, or all if there are fewer.
std::string HeadOf(ByteSource& bytes, size_t size);
// The first few kilobytes.
std::string HeadOf(ByteSource& bytes);
// What a format is recognised by: the first bytes of text, but all of a workbook, whose index is at its end.
std::string HeadOrWorkbook(ByteSource& bytes);
// The start of `head` in UTF-8.
std::string DecodedHead(std::string_view head, std::string_view encoding);
// A workbook that shows no other format is `mapped`.
const Format& RecogniseWorkbook(std::string_view packed);

}  // namespace reckon::statements
