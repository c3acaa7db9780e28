#include "statements/text.h"

#include <absl/strings/escaping.h>
#include <absl/strings/match.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

#include "statements/known_letters.h"

namespace reckon::statements {
namespace {

constexpr size_t kChunkBytes = size_t{64} * 1024;
constexpr size_t kMostGrowth = 4;
constexpr auto kFailed = static_cast<size_t>(-1);

absl::string_view ToAbsl(std::string_view text) { return {text.data(), text.size()}; }

iconv_t OpenConverter(const char* to, const std::string& from) {
  iconv_t converter = iconv_open(to, from.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) throw UsageError(fmt::format("unknown encoding \"{}\"", from));
  return converter;
}

}  // namespace

std::string Quoted(std::string_view text) {
  constexpr size_t kMostBytes = 80;
  const bool utf8 = IsUtf8(text);
  auto shown = text.substr(0, kMostBytes);
  while (utf8 && !IsUtf8(shown)) shown.remove_suffix(1);
  const std::string_view more = shown.size() < text.size() ? "..." : "";
  if (utf8) return fmt::format("\"{}{}\"", absl::Utf8SafeCHexEscape(ToAbsl(shown)), more);
  return fmt::format("\"{}{}\" (not UTF-8: set encoding)", absl::CHexEscape(ToAbsl(shown)), more);
}

bool IsUtf8Slowly(std::string_view text) {
  thread_local const std::unique_ptr<void, int (*)(iconv_t)> converter(OpenConverter("UTF-32LE", "UTF-8"), iconv_close);
  std::array<char, 1024> discarded;
  char* in = const_cast<char*>(text.data());
  for (size_t in_left = text.size(); in_left > 0;) {
    char* out = discarded.data();
    size_t out_left = discarded.size();
    if (iconv(converter.get(), &in, &in_left, &out, &out_left) == kFailed && errno != E2BIG) return false;
  }
  return true;
}

std::string_view TrimSlowly(std::string_view text) {
  static constexpr std::array<std::string_view, 5> kWideBlanks = {"\u00a0", "\u202f", "\u3000", "\u200b", "\ufeff"};
  const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  const auto may_have_wide_blank = [](char first, char last) {
    return ((first | last) & 0x80) != 0 && std::ranges::any_of(kWideBlanks, [&](std::string_view wide) {
             return first == wide.front() || last == wide.back();
           });
  };
  for (size_t before = 0; before != text.size();) {
    // Columns of a fixed width are mostly padding.
    while (text.ends_with("        ")) text.remove_suffix(sizeof(uint64_t));
    while (!text.empty() && blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && blank(text.back())) text.remove_suffix(1);
    before = text.size();
    if (text.empty() || !may_have_wide_blank(text.front(), text.back())) break;
    for (const auto wide : kWideBlanks) {
      Take(text, wide);
      if (text.ends_with(wide)) text.remove_suffix(wide.size());
    }
  }
  return text;
}

bool SameIgnoringCase(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a == b || absl::EqualsIgnoreCase(ToAbsl(a), ToAbsl(b)));
}

size_t MemorySource::Read(std::span<char> buffer) {
  if (bytes_.empty()) return rest_ != nullptr ? rest_->Read(buffer) : 0;
  const size_t size = bytes_.copy(buffer.data(), buffer.size());
  bytes_.remove_prefix(size);
  return size;
}

size_t ReadFully(ByteSource& bytes, std::span<char> buffer) {
  size_t filled = 0;
  while (filled < buffer.size()) {
    const size_t size = bytes.Read(buffer.subspan(filled));
    if (size == 0) break;
    filled += size;
  }
  return filled;
}

Converter::Converter(std::string_view encoding) : encoding_(encoding) {
  if (!SameIgnoringCase(encoding, "UTF-8")) iconv_.reset(OpenConverter("UTF-8", encoding_));
}

bool Converter::Convert(std::string_view& bytes, bool last, std::string& text) {
  text.resize((bytes.size() + 1) * kMostGrowth);
  char* out = text.data();
  if (KnownLetters* known = KnownLetters::Of(encoding_)) out = known->Convert(iconv_.get(), bytes, out);
  char* in = const_cast<char*>(bytes.data());
  size_t in_left = bytes.size();
  size_t out_left = text.data() + text.size() - out;
  const bool illegal = iconv(iconv_.get(), &in, &in_left, &out, &out_left) == kFailed && errno == EILSEQ;
  // Some converters hold a letter back until they know that no accent follows.
  if (last) iconv(iconv_.get(), nullptr, nullptr, &out, &out_left);
  text.resize(text.size() - out_left);
  bytes.remove_prefix(bytes.size() - in_left);
  return !illegal && (!last || bytes.empty());
}

std::string Converter::Decode(std::string_view bytes) {
  if (passes_through() || bytes.empty()) return std::string(bytes);
  std::string text;
  if (!Convert(bytes, true, text)) RefuseBytes();
  return text;
}

void Converter::RefuseBytes() const { Refuse("the bytes are not {} text; set encoding to the file's own", encoding_); }

size_t Decoder::Read(std::span<char> buffer) {
  if (converter_.passes_through()) return bytes_.Read(buffer);
  while (ready_.empty() && !ended_) DecodeMore();
  const size_t size = ready_.copy(buffer.data(), buffer.size());
  ready_.remove_prefix(size);
  return size;
}

void Decoder::DecodeMore() {
  const size_t kept = raw_.size();
  raw_.resize(kept + kChunkBytes);
  const size_t added = ReadFully(bytes_, std::span(raw_).subspan(kept));
  raw_.resize(kept + added);
  const bool last = added < kChunkBytes;
  std::string_view unread = raw_;
  stuck_ = !converter_.Convert(unread, last, decoded_);
  ended_ = last || stuck_;
  ready_ = decoded_;
  raw_.erase(0, raw_.size() - unread.size());
}

void Decoder::RefuseIfStuck() const {
  if (stuck_) converter_.RefuseBytes();
}

}  // namespace reckon::statements
