#pragma once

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

// What came with a record of the statement: its reference, and then its text.
class Remittance {
 public:
  Remittance(std::string_view reference, std::string_view text);

  const Words& words() const { return words_; }
  NumberRole RoleOf(size_t word) const { return roles_[word]; }
  // Whether those words are all of the reference.
  bool IsReference(size_t first, size_t last) const { return first == 0 && last + 1 == reference_words_; }
  bool IsAllOfText(size_t first, size_t last) const { return first == reference_words_ && last + 1 == words_.size(); }
  // Whether one reference could go on from the word before into this one.
  bool MayJoin(size_t word) const;

 private:
  void MarkFigures();
  void MarkLabelled();

  Words words_;
  size_t reference_words_ = 0;
  absl::InlinedVector<NumberRole, 32> roles_;
};

bool LooksLikeYear(std::string_view number);
// A word such as "invoice" or "no", which may stand before any reference.
bool IsLabel(std::string_view word);

}  // namespace reckon::rules
