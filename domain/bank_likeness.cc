#include "domain/bank_likeness.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>

namespace reckon {
namespace {

using Words = std::set<std::string>;

Words WordsIn(std::initializer_list<const std::string*> texts, size_t shortest) {
  Words words;
  for (const std::string* text : texts) {
    std::string spaced = absl::AsciiStrToUpper(*text);
    std::ranges::replace_if(spaced, [](char c) { return absl::ascii_isascii(c) && !absl::ascii_isalnum(c); }, ' ');
    for (const absl::string_view word : absl::StrSplit(spaced, ' ')) {
      if (word.size() >= shortest) words.emplace(word.data(), word.size());
    }
  }
  return words;
}

// From most to least alike.
enum class Wording : uint8_t { kOneHoldsTheOther, kSharesAWord, kNothingInCommon };

Wording CompareWording(const BankLine& a, const BankLine& b) {
  constexpr size_t kShortestName = 4;
  const Words ours = WordsIn({&a.customer_ref, &a.text}, 1);
  const Words theirs = WordsIn({&b.customer_ref, &b.text}, 1);
  if (std::ranges::includes(ours, theirs) || std::ranges::includes(theirs, ours)) return Wording::kOneHoldsTheOther;
  const auto is_shared = [&](const std::string& word) { return word.size() >= kShortestName && theirs.contains(word); };
  return std::ranges::any_of(ours, is_shared) ? Wording::kSharesAWord : Wording::kNothingInCommon;
}

// As long as each other, and with digits in the same places.
bool AreOfOneShape(const std::string& a, const std::string& b) {
  return std::ranges::equal(a, b, [](char x, char y) { return absl::ascii_isdigit(x) == absl::ascii_isdigit(y); });
}

}  // namespace

Words TellingWordsOf(const BankLine& entry) {
  return WordsIn({&entry.customer_ref, &entry.bank_ref, &entry.text}, kShortestTellingWord);
}

bool PlainlyDiffer(const ListedEntry& a, const ListedEntry& b, bool day_is_spanned) {
  const std::string& ours = a.entry.bank_ref;
  const std::string& theirs = b.entry.bank_ref;
  const bool references_differ = !ours.empty() && !theirs.empty() && ours != theirs;
  if (a.file.kind == BankStatementKind::kDownload && b.file.kind == BankStatementKind::kDownload) {
    const bool may_be_counters = std::max(ours.size(), theirs.size()) < kShortestTellingWord;
    if (references_differ && !day_is_spanned && !may_be_counters) return true;
    // Some banks number their entries anew in each download, and some reword them.
    const Wording least = day_is_spanned && !references_differ ? Wording::kSharesAWord : Wording::kOneHoldsTheOther;
    return CompareWording(a.entry, b.entry) > least;
  }
  if (!references_differ) return false;
  if (a.file.format.starts_with("camt") && b.file.format.starts_with("camt")) return true;
  // Other formats may each have references of their own.
  const Wording least = AreOfOneShape(ours, theirs) ? Wording::kOneHoldsTheOther : Wording::kSharesAWord;
  return CompareWording(a.entry, b.entry) > least;
}

}  // namespace reckon
