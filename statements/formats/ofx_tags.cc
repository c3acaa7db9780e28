#include "statements/formats/ofx_tags.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <endian.h>

#include <algorithm>
#include <array>
#include <utility>

#include "statements/member_text.h"

namespace reckon::statements {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kHeadBytes = 2048;
constexpr size_t kChunkBytes = size_t{64} * 1024;
constexpr size_t kLongestTag = 1024;

bool IsOfName(char c) { return IsLetter(c) || IsDigit(c) || c == '.' || c == '_' || c == '-'; }

std::string_view NameAtStartOf(std::string_view text) {
  return text.substr(0, std::ranges::find_if_not(text, IsOfName) - text.begin());
}

// Unlike find_first_of, it makes no call for each byte.
size_t FindEither(std::string_view text, char a, char b, size_t from = 0) {
  const auto found = std::find_if(text.begin() + from, text.end(), [=](char c) { return c == a || c == b; });
  return found == text.end() ? kNone : found - text.begin();
}

// Version 1 writes "CHARSET:1252", and version 2 `encoding="UTF-8"`.
std::string_view ValueIn(std::string_view header, std::string_view key) {
  const size_t at = header.find(key);
  const size_t start = at == kNone ? kNone : header.find_first_not_of(" :=\"'", at + key.size());
  return start == kNone ? std::string_view() : NameAtStartOf(header.substr(start));
}

std::string DeclaredEncoding(const std::string& head) {
  std::string header = absl::AsciiStrToUpper(head);
  header.resize(std::min(header.size(), header.find("<OFX>")));
  std::string_view name = ValueIn(header, "ENCODING");
  if (name == "USASCII") name = ValueIn(header, "CHARSET");
  static constexpr auto kWithinUtf8 = std::to_array<std::string_view>({"", "NONE", "UNICODE", "UTF8", "UTF-16"});
  if (head.starts_with("\ufeff") || name.ends_with("ASCII") || std::ranges::count(kWithinUtf8, name) > 0)
    return "UTF-8";
  const std::string encoding = fmt::format("{}{}",
                                           IsDigits(name)             ? "CP"
                                           : name.starts_with("8859") ? "ISO-"
                                                                      : "",
                                           name);
  try {
    const Converter known(encoding);
  } catch (const UsageError&) {
    Refuse("the header names the unknown character set {}; set encoding", Quoted(name));
  }
  return encoding;
}

// Of "amp" or "#233". Empty if it is no entity.
std::string TextOfEntity(std::string_view name) {
  static constexpr auto kNamed = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"amp", "&"}, {"lt", "<"}, {"gt", ">"}, {"quot", "\""}, {"apos", "'"}, {"nbsp", " "}});
  for (const auto& [known, text] : kNamed) {
    if (SameIgnoringCase(name, known)) return std::string(text);
  }
  uint32_t code = 0;
  const bool is_number = Take(name, "#x") ? absl::SimpleHexAtoi(std::string(name), &code)
                                          : Take(name, "#") && absl::SimpleAtoi(std::string(name), &code);
  if (!is_number || code == 0) return "";
  code = htole32(code);
  thread_local Converter converter("UTF-32LE");
  std::string_view bytes(reinterpret_cast<const char*>(&code), sizeof code);
  std::string text;
  return converter.Convert(bytes, true, text) ? text : "";
}

}  // namespace

OfxTags::OfxTags(ByteSource& bytes, std::string_view encoding, Position& position)
    : head_(HeadOf(bytes, kHeadBytes)),
      bytes_(head_, &bytes),
      text_(bytes_, encoding.empty() ? DeclaredEncoding(head_) : std::string(encoding)),
      position_(position) {
  std::string header;
  ReadText(header);
}

bool OfxTags::Next(OfxTag& tag) {
  position_.line = line_;
  const size_t size = SizeOfTag();
  if (size == 0) {
    text_.RefuseIfStuck();
    return false;
  }
  std::string_view inside = Pass(size).substr(1);
  tag.name.clear();
  if (Take(inside, "/")) tag.name.push_back('/');
  for (const char c : NameAtStartOf(inside)) tag.name.push_back(absl::ascii_toupper(c));
  ReadText(tag.text);
  return true;
}

bool OfxTags::ReadUntil(size_t size) {
  while (unread_.size() < size && !ended_) {
    const size_t kept = unread_.size();
    buffer_.erase(0, buffer_.size() - kept);
    buffer_.resize(kept + kChunkBytes);
    const size_t added = ReadFully(text_, std::span(buffer_).subspan(kept));
    ended_ = added < kChunkBytes;
    buffer_.resize(kept + added);
    unread_ = buffer_;
  }
  return unread_.size() >= size;
}

std::string_view OfxTags::Pass(size_t size) {
  const std::string_view passed = unread_.substr(0, size);
  unread_.remove_prefix(passed.size());
  char before = last_passed_;
  uint32_t line_ends = 0;
  for (const char c : passed) {
    if (c <= '\r' && (c == '\r' || (c == '\n' && before != '\r'))) ++line_ends;
    before = c;
  }
  line_ += line_ends;
  last_passed_ = before;
  return passed;
}

std::string_view OfxTags::PassTo(std::string_view end) {
  size_t at = unread_.find(end);
  while (at == kNone && unread_.size() <= kMaxLineBytes && Has(unread_.size() + 1)) at = unread_.find(end);
  if (at == kNone) Refuse("no {} follows within the limit of {} bytes", Quoted(end), kMaxLineBytes);
  return Pass(at + end.size()).substr(0, at);
}

size_t OfxTags::SizeOfTag() {
  Has(kLongestTag);
  std::string_view rest = unread_.substr(0, kLongestTag);
  if (!Take(rest, "</") && !Take(rest, "<")) return 0;
  if (rest.empty() || !IsLetter(rest.front())) return 0;
  const size_t end = FindEither(rest, '<', '>');
  if (end == kNone || rest[end] != '>') return 0;
  // What follows the name may be attributes, but not the rest of "<ann@example.com>".
  const std::string_view more = Trim(rest.substr(0, end).substr(NameAtStartOf(rest).size()));
  return more.empty() || more == "/" || Contains(more, "=") ? &rest[end] - unread_.data() + 1 : 0;
}

void OfxTags::ReadText(std::string& text) {
  text.clear();
  while (Has(1) && SizeOfTag() == 0) {
    if (Sees("<![CDATA[")) {
      text += PassTo("]]>").substr(std::string_view("<![CDATA[").size());
    } else if (Sees("<!--")) {
      PassTo("-->");
    } else if (Sees("&")) {
      ReadEntity(text);
    } else {
      text += Pass(FindEither(unread_, '<', '&', 1));
    }
    if (text.size() > kMaxLineBytes) Refuse("a tag or text is longer than the limit of {} bytes", kMaxLineBytes);
  }
  const std::string_view kept = Trim(text);
  const size_t blanks_before = kept.data() - text.data();
  text.resize(blanks_before + kept.size());
  if (blanks_before > 0) text.erase(0, blanks_before);
}

// Banks also write a bare "&".
void OfxTags::ReadEntity(std::string& text) {
  constexpr size_t kLongest = 12;
  Has(kLongest);
  const std::string_view name = Between(unread_.substr(0, kLongest), "&", ";");
  const std::string meant = TextOfEntity(name);
  text += meant.empty() ? "&" : meant;
  Pass(meant.empty() ? 1 : name.size() + 2);
}

}  // namespace reckon::statements
