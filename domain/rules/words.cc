#include "domain/rules/words.h"

#include <absl/strings/ascii.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <array>

#include "domain/invariant.h"

namespace reckon::rules {
namespace {

const icu::Normalizer2& Folder() {
  static const icu::Normalizer2* const folder = [] {
    UErrorCode status = U_ZERO_ERROR;
    return icu::Normalizer2::getNFKCCasefoldInstance(status);
  }();
  Invariant(folder != nullptr, "ICU has its data");
  return *folder;
}

// Letters that Unicode does not take apart, as banks write them.
std::string_view LatinFor(UChar32 letter) {
  switch (letter) {
    case U'æ': return "ae";
    case U'œ': return "oe";
    case U'ø': return "o";
    case U'ł': return "l";
    case U'đ':
    case U'ð': return "d";
    case U'þ': return "th";
    case U'ı': return "i";
    default: return {};
  }
}

}  // namespace

void Words::Append(std::string_view text) {
  script_ = Script::kNone;
  next_ = {.after_space = true, .mark = ';'};
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  const auto size = static_cast<int32_t>(text.size());
  for (int32_t at = 0; at < size;) {
    next_.source = static_cast<uint32_t>(at);
    if (U8_IS_SINGLE(bytes[at])) {
      AddAscii(text[at++]);
      continue;
    }
    UChar32 code_point = 0;
    U8_NEXT_OR_FFFD(bytes, at, size, code_point);  // NOLINT(bugprone-inc-dec-in-conditions): inside ICU's macro
    icu::UnicodeString folded;
    if (Folder().getDecomposition(code_point, folded) == 0) folded.setTo(code_point);
    for (int32_t i = 0; i < folded.length(); i = folded.moveIndex32(i, 1)) AddFolded(folded.char32At(i));
  }
}

void Words::AddAscii(char c) {
  if (c >= '0' && c <= '9') return Add(c, Script::kDigits);
  if (absl::ascii_isalpha(c)) return Add(absl::ascii_tolower(c), Script::kLatin);
  script_ = Script::kNone;
  if (absl::ascii_ispunct(c)) {
    next_.mark = c;
  } else {
    next_.after_space = true;
  }
}

void Words::AddFolded(int32_t code_point) {
  if (code_point < 0x80) return AddAscii(static_cast<char>(code_point));
  const uint32_t category = U_GET_GC_MASK(code_point);
  if ((category & U_GC_M_MASK) != 0) return;
  if ((category & U_GC_ND_MASK) != 0) return AddAscii(static_cast<char>('0' + u_charDigitValue(code_point)));
  if ((category & U_GC_PD_MASK) != 0) return AddAscii('-');
  if ((category & U_GC_L_MASK) == 0) return AddAscii(code_point == U'、' ? ',' : ' ');
  if (const auto latin = LatinFor(code_point); !latin.empty()) {
    for (const char c : latin) AddAscii(c);
    return;
  }
  std::array<uint8_t, U8_MAX_LENGTH> bytes{};
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code_point);
  for (size_t i = 0; i < size; ++i) Add(static_cast<char>(bytes[i]), Script::kOther);
}

void Words::Add(char byte, Script script) {
  if (script != script_) {
    script_ = script;
    next_.begin = next_.end = static_cast<uint32_t>(letters_.size());
    next_.is_number = script == Script::kDigits;
    words_.push_back(next_);
    next_ = {.source = next_.source};
  }
  letters_.push_back(byte);
  ++words_.back().end;
}

}  // namespace reckon::rules
