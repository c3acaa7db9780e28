#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "statements/text.h"

namespace reckon::statements {

// Also the limit for a row that spans lines, and for one piece of XML.
inline constexpr size_t kMaxLineBytes = size_t{1} << 20;

// Where a reader is, for records and messages.
struct Position {
  uint32_t line = 1;
  // The file ends within this line.
  bool unfinished = false;
};

// Lines of text without their ends (LF, CRLF or CR) and without a leading byte order mark.
class LineReader {
 public:
  LineReader(ByteSource& bytes, std::string_view encoding, Position& position);

  // The line lasts until the next call.
  bool Next(std::string_view& line);
  bool NextFilled(std::string_view& line);
  Position& position() { return position_; }

 private:
  void Fill();
  void Start();

  Decoder text_;
  Position& position_;
  std::string buffer_;
  std::string_view unread_;
  uint32_t lines_ = 0;
  char line_end_ = '\n';
  bool ended_ = false;
};

}  // namespace reckon::statements
