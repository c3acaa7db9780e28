#pragma once

#include <string>
#include <string_view>

#include "statements/lines.h"

namespace reckon::statements {

// A tag, with the text between it and the next.
struct OfxTag {
  // In capitals. That of an end tag opens with "/".
  std::string name;
  std::string text;
};

// Streams the tags of OFX. An XML parser cannot: version 1 leaves out end tags, and banks write version 2 as loosely.
class OfxTags {
 public:
  // An empty `encoding` means the one that the header declares.
  OfxTags(ByteSource& bytes, std::string_view encoding, Position& position);

  // Leaves the position at the tag's line.
  bool Next(OfxTag& tag);

 private:
  // Whether so many bytes are left.
  bool Has(size_t size) { return unread_.size() >= size || ReadUntil(size); }
  bool ReadUntil(size_t size);
  bool Sees(std::string_view text) { return Has(text.size()) && unread_.starts_with(text); }
  std::string_view Pass(size_t size);
  // Passes `end` too, and returns what stood before it.
  std::string_view PassTo(std::string_view end);
  // The size of the tag that begins here. Zero if none does, as at the "<" of "a < b".
  size_t SizeOfTag();
  void ReadText(std::string& text);
  void ReadEntity(std::string& text);

  std::string head_;
  MemorySource bytes_;
  Decoder text_;
  Position& position_;
  std::string buffer_;
  std::string_view unread_;
  bool ended_ = false;
  uint32_t line_ = 1;
  char last_passed_ = 0;
};

}  // namespace reckon::statements
