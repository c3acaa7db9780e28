#pragma once

#include <endian.h>
#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "domain/byte_source.h"
#include "domain/errors.h"

namespace reckon::statements {

// The reader puts the line in front.
template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void Refuse(fmt::format_string<Args...> cause, Args&&... args) {
  throw InputRefused(fmt::format(cause, std::forward<Args>(args)...));
}

// A file's text made fit for a message: short, on one line, and UTF-8.
std::string Quoted(std::string_view text);

// The bytes from `at` on as one number, the first byte lowest.
template <class Word>
Word WordAt(const char* at) {
  Word word = 0;
  std::memcpy(&word, at, sizeof word);
  return static_cast<Word>(sizeof word == 8 ? le64toh(word) : le32toh(word));
}

bool IsUtf8Slowly(std::string_view text);
inline bool IsUtf8(std::string_view text) {
  constexpr size_t kStep = sizeof(uint64_t);
  uint64_t seen = 0;
  if (text.size() < kStep) {
    for (const char byte : text) seen |= static_cast<unsigned char>(byte);
  } else {
    for (size_t at = 0; at < text.size(); at += kStep)
      seen |= WordAt<uint64_t>(&text[std::min(at, text.size() - kStep)]);
  }
  return (seen & 0x8080808080808080) == 0 || IsUtf8Slowly(text);
}

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsDigits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, IsDigit); }
constexpr bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool Contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

// Removes `prefix` if `text` opens with it.
constexpr bool Take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// What stands after the first `open` and before the next `close`. Empty without both.
constexpr std::string_view Between(std::string_view text, std::string_view open, std::string_view close) {
  const size_t start = text.find(open);
  if (start == text.npos) return {};
  text.remove_prefix(start + open.size());
  return Contains(text, close) ? text.substr(0, text.find(close)) : std::string_view();
}

// The value of a few digits that were already checked.
constexpr int NumberOf(std::string_view digits) {
  int number = 0;
  for (const char digit : digits) number = number * 10 + (digit - '0');
  return number;
}

std::string_view TrimSlowly(std::string_view text);
// Removes white space, the no-break and full-width kinds included.
inline std::string_view Trim(std::string_view text) {
  const auto visible = [](char c) { return c > ' ' && c <= '~'; };
  return text.empty() || (visible(text.front()) && visible(text.back())) ? text : TrimSlowly(text);
}

bool SameIgnoringCase(std::string_view a, std::string_view b);

class MemorySource : public ByteSource {
 public:
  // `rest`, if any, follows `bytes`.
  explicit MemorySource(std::string_view bytes, ByteSource* rest = nullptr) : bytes_(bytes), rest_(rest) {}
  size_t Read(std::span<char> buffer) override;

 private:
  std::string_view bytes_;
  ByteSource* rest_;
};

// Reads until `buffer` is full or the bytes end.
size_t ReadFully(ByteSource& bytes, std::span<char> buffer);

// Turns one encoding into UTF-8. UTF-8 itself passes unchecked: only the text that reaches a record is checked.
class Converter {
 public:
  // Throws UsageError for an encoding that iconv does not know.
  explicit Converter(std::string_view encoding);

  bool passes_through() const { return !iconv_; }
  // Takes what it can from the front of `bytes`. False at bytes that do not fit the encoding.
  bool Convert(std::string_view& bytes, bool last, std::string& text);
  // For a whole piece of text.
  std::string Decode(std::string_view bytes);
  [[noreturn]] void RefuseBytes() const;

 private:
  std::string encoding_;
  std::unique_ptr<void, int (*)(iconv_t)> iconv_{nullptr, iconv_close};
};

// A stream as UTF-8. It ends early at bytes that do not fit the encoding, so that their line can be named.
class Decoder : public ByteSource {
 public:
  Decoder(ByteSource& bytes, std::string_view encoding) : bytes_(bytes), converter_(encoding) {}

  size_t Read(std::span<char> buffer) override;
  void RefuseIfStuck() const;

 private:
  void DecodeMore();

  ByteSource& bytes_;
  Converter converter_;
  std::string raw_;
  std::string decoded_;
  std::string_view ready_;
  bool ended_ = false;
  bool stuck_ = false;
};

}  // namespace reckon::statements
