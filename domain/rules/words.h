#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace reckon::rules {

// A text without its case, accents, width and punctuation. A word is a run of digits, of Latin letters, or of other
// letters, so "Inv2026/7" has three.
class Words {
 public:
  struct Word {
    uint32_t begin = 0;
    uint32_t end = 0;
    // Where it starts in the text that it was read from.
    uint32_t source = 0;
    bool is_number = false;
    // What stands between it and the word before: a space, and the last mark of punctuation, if any.
    bool after_space = false;
    char mark = 0;
  };

  Words() = default;
  explicit Words(std::string_view text) { Append(text); }
  // Its first word counts as after a semicolon.
  void Append(std::string_view text);

  size_t size() const { return words_.size(); }
  const Word& at(size_t i) const { return words_[i]; }
  std::string_view operator[](size_t i) const { return Joined(i, i); }
  // The words from `first` to `last`, with nothing between them.
  std::string_view Joined(size_t first, size_t last) const {
    return joined().substr(words_[first].begin, words_[last].end - words_[first].begin);
  }
  std::string_view joined() const { return {letters_.data(), letters_.size()}; }

 private:
  enum class Script : uint8_t { kNone, kDigits, kLatin, kOther };

  void AddAscii(char c);
  void AddFolded(int32_t code_point);
  void Add(char byte, Script script);

  absl::InlinedVector<char, 96> letters_;
  absl::InlinedVector<Word, 16> words_;
  Script script_ = Script::kNone;
  Word next_;
};

inline std::string_view WithoutLeadingZeros(std::string_view word) {
  while (word.size() > 1 && word.front() == '0') word.remove_prefix(1);
  return word;
}

}  // namespace reckon::rules
