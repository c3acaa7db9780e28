#pragma once

#include <iconv.h>

#include <cstdint>
#include <string_view>
#include <vector>

namespace reckon::statements {

// Remembers what iconv has made of each letter of an encoding, because looking that up is several times faster.
// Only for encodings in which ASCII stands for itself, and no letter depends on the one before.
class KnownLetters {
 public:
  // This thread's. Null for any other encoding.
  static KnownLetters* Of(std::string_view encoding);

  KnownLetters(std::string_view encoding, size_t letter_bytes) : encoding_(encoding), letter_bytes_(letter_bytes) {}

  // Writes UTF-8 for the front of `bytes`, up to the first letter that is cut, wrong or of another length, and returns
  // the end of what it wrote. `out` needs room for four times as many bytes.
  char* Convert(iconv_t to_utf8, std::string_view& bytes, char* out);

 private:
  std::string_view encoding_;
  // Of each letter that is not ASCII.
  size_t letter_bytes_;
  // By a letter's bytes: its UTF-8, filled up with zeros. All zeros if it is not known yet.
  std::vector<uint32_t> utf8_;
};

}  // namespace reckon::statements
