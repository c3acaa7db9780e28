#include "statements/lines.h"

#include <cstring>

namespace reckon::statements {
namespace {

// Small enough to stay in the processor's cache.
constexpr size_t kFillBytes = size_t{128} * 1024;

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
  size_t end = unread_.find(line_end_);
  position_.line = lines_ + 1;
  while (end == std::string_view::npos && !ended_ && unread_.size() <= kMaxLineBytes) {
    Fill();
    end = unread_.find(line_end_);
  }
  line = unread_.substr(0, end);
  if (line.size() > kMaxLineBytes) Refuse("the line is longer than the limit of {} bytes", kMaxLineBytes);
  if (end == std::string_view::npos) {
    text_.RefuseIfStuck();
    // DOS programs end a file with this byte.
    if (line.ends_with('\x1a')) line.remove_suffix(1);
    unread_ = {};
    position_.unfinished = !line.empty();
    if (line.empty()) {
      position_.line = std::max(lines_, 1U);
      return false;
    }
  } else {
    unread_.remove_prefix(end + 1);
  }
  ++lines_;
  while (line.ends_with('\r')) line.remove_suffix(1);
  return true;
}

bool LineReader::NextFilled(std::string_view& line) {
  while (Next(line)) {
    if (!Trim(line).empty()) return true;
  }
  return false;
}

}  // namespace reckon::statements
