#pragma once

#include <optional>

#include "domain/rules/remittance.h"
#include "domain/rules/slip.h"

namespace reckon::rules {

// How much of a reference a payer wrote: of "INV-2026-0417" all, "2026-0417", or "417".
enum class Extent : uint8_t { kSerial, kDigits, kWhole };

// Words of a remittance that are one slip away from a reference.
struct Mistyping {
  size_t first = 0;
  size_t last = 0;
  // One digit stands for another, or one letter for another, as it does in the payer's other invoices.
  bool keeps_shape = false;
};

// One of our references, and what payers make of it.
class Reference {
 public:
  struct Spelling {
    std::string text;
    Extent extent;
  };

  explicit Reference(std::string_view reference);

  // Each as Words joins it, and no two alike.
  absl::InlinedVector<Spelling, 5> Spellings() const;
  // With two neighbouring digits swapped, in each way.
  std::vector<std::string> Swaps() const;

  // The words from `first` to `last` spell part of it. Whether those around them make it another, such as last year's.
  bool IsOtherAt(const Remittance& written, size_t first, size_t last, Extent extent) const;
  // What was written for it with one slip of the finger, if anything was.
  std::optional<Mistyping> MistypedIn(const Remittance& written) const;
  // Whether something was written that looks like a reference of this sort, but is not this one.
  bool IsContradictedBy(const Remittance& written) const;

 private:
  std::string WithoutZeros(size_t first, size_t last) const;
  void FindSerial();
  // `slip.at` counts in the joined words.
  bool RatherMakesAnother(Slip slip) const;

  Words words_;
  // The first and last word that is a number, and the one that counts up. A random id has none of them.
  size_t first_number_ = 0;
  size_t last_number_ = 0;
  std::optional<size_t> serial_word_;
};

}  // namespace reckon::rules
