#include "statements/lines.h"

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include <bit>
#include <cstring>

namespace reckon::statements {
namespace {

// Small enough to stay in the processor's cache.
constexpr size_t kFillBytes = size_t{128} * 1024;

// Lines of like length take the same number of steps, which the processor foresees. With memchr they do not, since
// its steps depend on the address.
size_t FindEnd(std::string_view text, char line_end) {
  size_t at = 0;
#ifdef __x86_64__
  constexpr size_t kStepBytes = 64;
  for (; at + kStepBytes <= text.size(); at += kStepBytes) {
    uint64_t hits = 0;
#pragma GCC unroll 4
    for (size_t part = 0; part < kStepBytes; part += sizeof(__m128i)) {
      const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(&text[at + part]));
      hits |= static_cast<uint64_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(line_end)))) << part;
    }
    if (hits != 0) return at + std::countr_zero(hits);
  }
#endif
  return text.find(line_end, at);
}

}  // namespace

LineReader::LineReader(ByteSource& bytes, std::string_view encoding, Position& position)
    : text_(bytes, encoding), position_(position) {
  position_ = {};
  Start();
}

void LineReader::Start() {
  Fill();
  Take(unread_, "\ufeff");
  const size_t first_end = unread_.find_first_of("\r\n");
  const size_t after_returns = unread_.find_first_not_of('\r', first_end);
  if (after_returns != std::string_view::npos && unread_[after_returns] != '\n') line_end_ = '\r';
}

void LineReader::Fill() {
  const size_t kept = unread_.size();
  if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
  if (buffer_.size() < kept + kFillBytes) buffer_.resize(kept + kFillBytes);
  const size_t added = ReadFully(text_, {buffer_.data() + kept, kFillBytes});
  ended_ = added < kFillBytes;
  unread_ = {buffer_.data(), kept + added};
}

bool LineReader::Next(std::string_view& line) {
  size_t end = FindEnd(unread_, line_end_);
  position_.line = lines_ + 1;
  while (end == std::string_view::npos && !ended_ && unread_.size() <= kMaxLineBytes) {
    Fill();
    end = unread_.find(line_end_);
  }
  std::string_view text = unread_.substr(0, end);
  if (text.size() > kMaxLineBytes) Refuse("the line is longer than the limit of {} bytes", kMaxLineBytes);
  if (end == std::string_view::npos) {
    text_.RefuseIfStuck();
    // DOS programs end a file with this byte.
    if (text.ends_with('\x1a')) text.remove_suffix(1);
    unread_ = {};
    position_.unfinished = !text.empty();
    if (text.empty()) {
      line = text;
      position_.line = std::max(lines_, 1U);
      return false;
    }
  } else {
    unread_.remove_prefix(end + 1);
  }
  ++lines_;
  while (text.ends_with('\r')) text.remove_suffix(1);
  line = text;
  return true;
}

bool LineReader::NextFilled(std::string_view& line) {
  while (Next(line)) {
    if (!Trim(line).empty()) return true;
  }
  return false;
}

}  // namespace reckon::statements
