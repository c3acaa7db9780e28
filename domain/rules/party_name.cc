#include "domain/rules/party_name.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <xxhash.h>

#include <algorithm>

#include "domain/names.h"

namespace reckon::rules {
namespace {

// No bank cuts a name to fewer letters than these.
constexpr size_t kShortestCut = 16;

bool IsLegalForm(std::string_view word) {
  static const absl::flat_hash_set<std::string_view> forms = {
      "ab",  "ag",   "aps", "as",  "bv",  "bvba", "corp", "eg",  "ek",   "ev",  "gbr", "gmbh", "inc",
      "kg",  "kgaa", "kk",  "lda", "llc", "llp",  "lp",   "ltd", "ltda", "mbh", "nv",  "ohg",  "oy",
      "plc", "pte",  "pty", "pvt", "sa",  "sarl", "sas",  "se",  "sl",   "spa", "srl", "sro",  "ug"};
  return forms.contains(word);
}

bool IsFiller(std::string_view word) {
  static const absl::flat_hash_set<std::string_view> fillers = {"and",
                                                                "co",
                                                                "company",
                                                                "corporation",
                                                                "dr",
                                                                "et",
                                                                "fa",
                                                                "firma",
                                                                "frau",
                                                                "herr",
                                                                "incorporated",
                                                                "limited",
                                                                "miss",
                                                                "mme",
                                                                "mr",
                                                                "mrs",
                                                                "ms",
                                                                "prof",
                                                                "the",
                                                                "und",
                                                                "haftungsbeschrankt",
                                                                "haftungsbeschraenkt"};
  return fillers.contains(word);
}

std::string_view WithoutChineseLegalForm(std::string_view word) {
  for (const auto form : Names("股份有限公司", "有限责任公司", "有限公司", "公司", "株式会社")) {
    if (word.ends_with(form)) return word.substr(0, word.size() - form.size());
  }
  return word;
}

// "Müller", "Mueller" and "Muller" come out alike.
void AppendWithoutUmlauts(std::string_view word, std::string& out) {
  char last = 0;
  for (const char c : word) {
    if (c == 'e' && (last == 'a' || last == 'o' || last == 'u')) continue;
    out.push_back(c);
    last = c;
  }
}

size_t LettersIn(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (static_cast<unsigned char>(c) & 0xC0) != 0x80; });
}

uint32_t Hash(std::string_view text) { return static_cast<uint32_t>(XXH3_64bits(text.data(), text.size())); }

}  // namespace

PartyName::PartyName(std::string_view name) {
  const Words words(name);
  for (size_t i = 0; i < words.size(); ++i) {
    // "S.A." is one word.
    const size_t first = i;
    while (words[i].size() == 1 && i + 1 < words.size() && words[i + 1].size() == 1 && words.at(i + 1).mark == '.') ++i;
    const std::string_view word = words.Joined(first, i);
    AppendWithoutUmlauts(word, whole_);
    if (first > 0 && IsLegalForm(word)) {
      legal_form_ += word;
    } else if (const auto core = WithoutChineseLegalForm(word); !core.empty() && !IsFiller(word)) {
      const auto begin = static_cast<uint32_t>(core_.size());
      AppendWithoutUmlauts(core, core_);
      words_.push_back({begin, static_cast<uint32_t>(core_.size()) - begin});
    }
  }
}

// A bank has cut it, or its last words were left out.
bool PartyName::IsStartOf(const PartyName& longer) const {
  // "Branch 1" is not "Branch 12" cut short.
  const bool may_be_cut = LettersIn(whole_) >= kShortestCut && !absl::ascii_isdigit(whole_.back());
  if (may_be_cut && longer.whole_.starts_with(whole_)) return true;
  if (words_.size() < 2 || words_.size() >= longer.words_.size()) return false;
  for (size_t i = 0; i < words_.size(); ++i) {
    if (word(i) != longer.word(i)) return false;
  }
  return true;
}

bool PartyName::HasOnlyWordsOf(const PartyName& other, bool or_their_starts) const {
  constexpr size_t kShortestTellingWord = 3;
  absl::InlinedVector<bool, 8> used(other.words_.size());
  bool any_whole = false;
  for (size_t i = 0; i < words_.size(); ++i) {
    const auto find = [&](auto fits) {
      size_t j = 0;
      while (j < used.size() && (used[j] || !fits(other.word(j)))) ++j;
      return j;
    };
    size_t found = find([&](std::string_view theirs) { return theirs == word(i); });
    any_whole |= found < used.size() && word(i).size() >= kShortestTellingWord;
    // An initial, or the word in which the name was cut.
    const bool may_be_short = (word(i).size() == 1 || i + 1 == words_.size()) && word(i).front() >= 'a';
    if (found == used.size() && or_their_starts && may_be_short)
      found = find([&](std::string_view theirs) { return theirs.starts_with(word(i)); });
    if (found == used.size()) return false;
    used[found] = true;
  }
  return any_whole || !or_their_starts;
}

Likeness PartyName::CompareWith(const PartyName& other) const {
  if (empty() || other.empty()) return Likeness::kUnknown;
  const bool by_initial =
      words_.size() == 2 && other.words_.size() == 2 &&
      ((HasInitial() && HasOnlyWordsOf(other, true)) || (other.HasInitial() && other.HasOnlyWordsOf(*this, true)));
  if (by_initial || core_ == other.core_ || IsStartOf(other) || other.IsStartOf(*this) ||
      (words_.size() == other.words_.size() && HasOnlyWordsOf(other, false))) {
    const bool one_form = legal_form_.starts_with(other.legal_form_) || other.legal_form_.starts_with(legal_form_);
    return one_form ? Likeness::kSame : Likeness::kAlike;
  }
  return HasOnlyWordsOf(other, true) || other.HasOnlyWordsOf(*this, true) ? Likeness::kAlike : Likeness::kDifferent;
}

bool PartyName::IsIn(const PartyName& text) const {
  constexpr size_t kShortestInText = 5;
  if (core_.size() < kShortestInText) return false;
  for (size_t first = 0; first + words_.size() <= text.words_.size(); ++first) {
    size_t same = 0;
    while (same < words_.size() && word(same) == text.word(first + same)) ++same;
    if (same == words_.size()) return true;
  }
  return false;
}

// A sum, so that the order of the words plays no part.
uint32_t PartyName::KeyOfWords(size_t first, size_t count) const {
  uint32_t key = 0;
  for (size_t i = first; i < first + count; ++i) key += Hash(word(i));
  return key;
}

PartyName::Keys PartyName::keys() const {
  Keys keys;
  if (empty()) return keys;
  keys.push_back(KeyOfWords(0, words_.size()));
  if (words_.size() > 2) keys.push_back(KeyOfWords(0, 2));
  if (words_.size() == 2 && !HasInitial()) {
    keys.push_back(Hash(word(0).substr(0, 1)) + Hash(word(1)));
    keys.push_back(Hash(word(1).substr(0, 1)) + Hash(word(0)));
  }
  // Spaces may be lost, and the end with them. A letter outside ASCII takes up to three bytes.
  const size_t start_bytes = kShortestCut * (LettersIn(core_) == core_.size() ? 1 : 3);
  const uint32_t start = Hash(std::string_view(core_).substr(0, start_bytes));
  if (start != keys.front()) keys.push_back(start);
  return keys;
}

PartyName::Keys PartyName::KeysAsText() const {
  Keys keys;
  for (size_t i = 0; i < words_.size(); ++i) {
    keys.push_back(KeyOfWords(i, 1));
    if (i > 0) keys.push_back(KeyOfWords(i - 1, 2));
  }
  std::ranges::sort(keys);
  keys.erase(std::ranges::unique(keys).begin(), keys.end());
  return keys;
}

}  // namespace reckon::rules
