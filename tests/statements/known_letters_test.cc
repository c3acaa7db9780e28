#include <gtest/gtest.h>

#include <random>

#include "statements/text.h"

namespace reckon::statements {
namespace {

// The text, how many bytes were left, and whether all was well.
auto Converted(std::string_view encoding, std::string_view bytes) {
  std::string text;
  const bool fits = Converter(encoding).Convert(bytes, true, text);
  return std::tuple(text, bytes.size(), fits);
}

TEST(KnownLetters, GiveWhatIconvAloneGives) {
  const auto pieces = std::to_array<std::string_view>(
      {"a", "2026-08-18,", "\xbd\xbb", "\x81\x40", "\x81\x5c", "\x81\x30\x84\x36", "\x80", "\xa2\xe3", "\xfe\x51"});
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string bytes;
    for (size_t left = random() % 30; left > 0; --left) {
      const char any = static_cast<char>(random());
      bytes += random() % 20 == 0 ? std::string_view(&any, 1) : pieces[random() % pieces.size()];
    }
    for (const std::string encoding : {"GB18030", "GBK", "CP1252", "ISO-8859-1"}) {
      // To iconv the slashes mean nothing, but letters are remembered only under the plain name.
      ASSERT_EQ(Converted(encoding, bytes), Converted(encoding + "//", bytes)) << encoding << " " << round;
    }
  }
}

}  // namespace
}  // namespace reckon::statements
