#include "domain/surplus.h"

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

#include "domain/fees.h"

namespace reckon {
namespace {

using Records = std::vector<const RecordView*>;

int64_t ChargesOf(const RecordView& record) {
  return CheckedAdd(record.fee_minor.value_or(0), record.tax_minor.value_or(0));
}

class Surplus {
 public:
  explicit Surplus(Members records) {
    Records sorted(records.begin(), records.end());
    std::ranges::sort(sorted, [](const RecordView* a, const RecordView* b) { return Precedes(*a, *b); });
    for (const RecordView* record : sorted) {
      if (!record->settled()) continue;
      (record->side == Side::kChannel ? theirs_ : ours_).push_back(record);
      if (record->settlement_currency && record->net_minor && record->amount_minor != 0)
        converted_[record->currency] = record;
    }
  }

  Amounts Sum() && {
    PairOff([](const RecordView& record) { return std::pair(record.currency, record.amount_minor); });
    PairOff([](const RecordView& record) { return record.currency; });
    for (const RecordView* record : theirs_) AddUnbooked(*record);
    for (const RecordView* record : ours_)
      AddConverted(record->currency, CheckedAdd(ChargesOf(*record), -record->signed_amount_minor()));
    std::erase_if(sums_, [](const auto& entry) { return entry.second == 0; });
    return std::move(sums_);
  }

 private:
  void Add(Currency currency, int64_t minor) { sums_[currency] = CheckedAdd(sums_[currency], minor); }

  // At the rate that the channel gave a record of that currency, if it converted one.
  void AddConverted(Currency currency, int64_t minor) {
    const auto found = converted_.find(currency);
    if (found == converted_.end()) return Add(currency, minor);
    const RecordView& example = *found->second;
    const int64_t gross = CheckedAdd(*example.net_minor, ChargesOf(example));
    Add(*example.settlement_currency, Scale(minor, std::abs(gross), std::abs(example.amount_minor)));
  }

  void AddUnbooked(const RecordView& theirs) {
    if (theirs.net_minor) return Add(FeeCurrencyOf(theirs), *theirs.net_minor);
    Add(theirs.currency, theirs.signed_amount_minor());
    Add(FeeCurrencyOf(theirs), -ChargesOf(theirs));
  }

  // Where our record states no fee, the channel's is no more in dispute than that of a pair that matches.
  void AddPair(const RecordView& theirs, const RecordView& ours) {
    AddConverted(theirs.currency, CheckedAdd(theirs.signed_amount_minor(), -ours.signed_amount_minor()));
    if (theirs.fee_minor && ours.fee_minor && FeeCurrencyOf(theirs) == FeeCurrencyOf(ours))
      Add(FeeCurrencyOf(theirs), CheckedAdd(*ours.fee_minor, -*theirs.fee_minor));
  }

  // Takes the records of the two sides that have the same key, two by two.
  template <class KeyOf>
  void PairOff(KeyOf key_of) {
    const auto key = [&](const RecordView* record) { return key_of(*record); };
    std::ranges::stable_sort(ours_, {}, key);
    // At the place of our first record with a key: how many with that key are paired.
    std::vector<uint32_t> taken(ours_.size() + 1);
    std::vector<bool> is_paired(ours_.size());
    for (const RecordView* record : std::exchange(theirs_, {})) {
      const size_t first = std::ranges::lower_bound(ours_, key(record), {}, key) - ours_.begin();
      const size_t next = first + taken[first];
      if (next == ours_.size() || key(ours_[next]) != key(record)) {
        theirs_.push_back(record);
        continue;
      }
      AddPair(*record, *ours_[next]);
      ++taken[first];
      is_paired[next] = true;
    }
    Records unpaired;
    for (size_t place = 0; place < ours_.size(); ++place) {
      if (!is_paired[place]) unpaired.push_back(ours_[place]);
    }
    ours_ = std::move(unpaired);
  }

  Records theirs_;
  Records ours_;
  std::map<Currency, const RecordView*> converted_;
  Amounts sums_;
};

}  // namespace

Amounts SurplusAmong(Members records) { return Surplus(records).Sum(); }

}  // namespace reckon
