#include "statements/known_letters.h"

#include <array>
#include <bit>
#include <utility>

#include "statements/text.h"

namespace reckon::statements {
namespace {

// Zero unless `letter` is whole and right.
uint32_t AskIconv(iconv_t to_utf8, std::string_view letter) {
  std::array<char, sizeof(uint32_t)> text{};
  char* in = const_cast<char*>(letter.data());
  char* out = text.data();
  size_t in_left = letter.size();
  size_t out_left = text.size();
  const bool is_one_letter = iconv(to_utf8, &in, &in_left, &out, &out_left) == 0 &&
                             std::cmp_equal(out - text.data(), std::countl_one(static_cast<uint8_t>(text[0])));
  return is_one_letter ? WordAt<uint32_t>(text.data()) : 0;
}

// Copies eight bytes, and says how many of the first are ASCII.
size_t CopyWord(const char* in, char* out) {
  std::memcpy(out, in, sizeof(uint64_t));
  return std::countr_zero(WordAt<uint64_t>(in) & 0x8080808080808080) / 8;
}

}  // namespace

KnownLetters* KnownLetters::Of(std::string_view encoding) {
  thread_local std::array all = {KnownLetters("GB18030", 2), KnownLetters("GBK", 2), KnownLetters("CP1252", 1),
                                 KnownLetters("WINDOWS-1252", 1), KnownLetters("ISO-8859-1", 1)};
  for (KnownLetters& known : all) {
    if (SameIgnoringCase(known.encoding_, encoding)) return &known;
  }
  return nullptr;
}

char* KnownLetters::Convert(iconv_t to_utf8, std::string_view& bytes, char* out) {
  utf8_.resize(size_t{1} << 8 * letter_bytes_);
  const char* in = bytes.data();
  for (const char* const end = in + bytes.size(); std::cmp_greater_equal(end - in, sizeof(uint64_t));) {
    const size_t first = static_cast<uint8_t>(in[0]);
    if (first < 0x80) {
      const size_t ascii = CopyWord(in, out);
      in += ascii;
      out += ascii;
      continue;
    }
    uint32_t& letter = utf8_[letter_bytes_ == 1 ? first : first << 8 | static_cast<uint8_t>(in[1])];
    if (letter == 0) letter = AskIconv(to_utf8, {in, letter_bytes_});
    if (letter == 0) break;
    const uint32_t in_order = htole32(letter);
    const auto size = (std::bit_width(letter) + 7) / 8;
    std::memcpy(out, &in_order, sizeof in_order);
    out += size;
    in += letter_bytes_;
  }
  bytes.remove_prefix(in - bytes.data());
  return out;
}

}  // namespace reckon::statements
