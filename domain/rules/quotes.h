#pragma once

#include "domain/rules/key_index.h"
#include "domain/rules/reference.h"
#include "domain/rules/written.h"

namespace reckon::rules {

// How unlikely it is that a payer wrote this and meant something else.
enum class Strength : uint8_t {
  // Not written out, as 418 is by "417/18" or "417-419", or overruled by the text. It counts only in an exact sum.
  kImplied,
  // One or two digits, or a year.
  kFaint,
  // A bare number of three or four digits.
  kShort,
  kLong,
  // Letters and digits, a very long number, or a number that is called an invoice's.
  kClear,
};

// A record of the statement names one of ours.
struct Quote {
  Place ours = 0;
  // Words of the remittance.
  uint16_t first = 0;
  uint16_t last = 0;
  Extent extent = Extent::kWhole;
  Strength strength = Strength::kFaint;
  Likeness party = Likeness::kUnknown;
  // The statement's reference is ours, but for its spelling.
  bool is_reference = false;
  // It is more than a number that anybody might write, so it counts even if another party has written it.
  bool is_deliberate = false;
};

// Every mention of one of our references in the statement's references and texts, whether a rule has taken it or not.
class Quotes {
 public:
  Quotes(const LooseRecords& loose, int days);

  // In order of place, and one for each record that is named.
  std::span<const Quote> By(Place theirs) const {
    return {quotes_.begin() + starts_[theirs], quotes_.begin() + starts_[theirs + 1]};
  }
  // Our refunds that a row names, such as credit notes that its payer has taken off. They are looked for at each call.
  std::vector<Quote> OfRefundsBy(Place theirs, int days) const;
  // Null if that record is not named.
  const Quote* Find(Place theirs, Place ours) const;
  // The statement's records that name one of ours. The tag of each is its strength.
  std::span<const KeyIndex::Entry> Of(Place ours, int days) const;
  // Our records near `place` whose reference is spelt so.
  std::span<const KeyIndex::Entry> Spelt(std::string_view spelling, Place place, int days) const;

 private:
  class Finder;

  void IndexSpellings();

  const LooseRecords& loose_;
  KeyIndex spellings_;
  // Which lengths and first letters any spelling has. It only saves looking up the others.
  std::vector<bool> outlines_;
  size_t longest_ = 0;
  std::vector<Quote> quotes_;
  std::vector<uint32_t> starts_;
  KeyIndex by_ours_;
};

}  // namespace reckon::rules
