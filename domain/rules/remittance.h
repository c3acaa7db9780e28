#pragma once

#include <optional>

#include "domain/record.h"
#include "domain/rules/words.h"

namespace reckon::rules {

// What the words around a number say that it is.
enum class NumberRole : uint8_t {
  kBare,
  // It follows a word such as "invoice", or another number that does.
  kInvoice,
  // It follows a word such as "customer".
  kForeign,
  // Part of a date, a time, an amount or an IBAN.
  kFigure,
};

// A creditor's reference (RF), or the 27 digits of a Swiss QR reference.
struct StructuredReference {
  size_t last_word = 0;
  // Without "RF" and the check digits.
  std::string_view body;
  bool is_qr = false;
};

// What came with a record of the statement: its reference, and then its text.
class Remittance {
 public:
  // Both must outlast it.
  Remittance(std::string_view reference, std::string_view text);

  const Words& words() const { return words_; }
  NumberRole RoleOf(size_t word) const { return roles_[word]; }
  // Whether those words are all of the reference.
  bool IsReference(size_t first, size_t last) const { return first == 0 && last + 1 == reference_words_; }
  bool IsAllOfText(size_t first, size_t last) const { return first == reference_words_ && last + 1 == words_.size(); }
  // Not in the reference, nor where the text only repeats that after "EREF".
  bool IsInText(size_t word) const { return word >= reference_words_ && (word < repeat_begin_ || word >= repeat_end_); }
  bool IsOnlyBareNumberOfText(size_t word) const;
  // The one that starts at that word, if any does.
  std::optional<StructuredReference> StructuredAt(size_t first) const;
  // Those words and a few around them, as the payer wrote them.
  std::string_view Excerpt(size_t first, size_t last) const;
  // Whether one reference could go on from the word before into this one.
  bool MayJoin(size_t word) const;

 private:
  void FindRepeatOfReference();
  void MarkFigures();
  void MarkLabelled();

  std::string_view reference_;
  std::string_view text_;
  Words words_;
  size_t reference_words_ = 0;
  size_t repeat_begin_ = 0;
  size_t repeat_end_ = 0;
  absl::InlinedVector<NumberRole, 32> roles_;
};

bool LooksLikeYear(std::string_view number);
// A word such as "invoice" or "no", which may stand before any reference.
bool IsLabel(std::string_view word);

}  // namespace reckon::rules
