#pragma once

#include "domain/rules/words.h"

namespace reckon::rules {

// kAlike is what may be one party, such as "Smith" and "John Smith". Only a reference makes that enough.
enum class Likeness : uint8_t { kDifferent, kUnknown, kAlike, kSame };

// A name, without what banks and people change in it: case, umlauts, titles, the legal form and the order of words.
class PartyName {
 public:
  using Keys = absl::InlinedVector<uint32_t, 4>;

  explicit PartyName(std::string_view name);

  bool empty() const { return words_.empty(); }
  Likeness CompareWith(const PartyName& other) const;
  // `text` is any text, read as if it were a name.
  bool IsIn(const PartyName& text) const;

  // Two names that are the same share one of these.
  Keys keys() const;
  // A text shares one of these with each name that is in it.
  Keys KeysAsText() const;

 private:
  struct Place {
    uint32_t begin;
    uint32_t size;
  };

  std::string_view word(size_t i) const { return std::string_view(core_).substr(words_[i].begin, words_[i].size); }
  uint32_t KeyOfWords(size_t first, size_t count) const;
  bool HasInitial() const { return words_.front().size == 1 || words_.back().size == 1; }
  bool IsStartOf(const PartyName& longer) const;
  bool HasOnlyWordsOf(const PartyName& other, bool or_their_starts) const;

  // All its words joined, and those that are no title or legal form.
  std::string whole_;
  std::string core_;
  absl::InlinedVector<Place, 8> words_;
  std::string legal_form_;
};

}  // namespace reckon::rules
