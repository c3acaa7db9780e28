#include "domain/payout_references.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "domain/amount_matching.h"

namespace reckon {
namespace {

// Anything shorter turns up in other people's text by chance, and anything more common tells no payout from another.
constexpr size_t kShortestReference = 6;
constexpr size_t kMostHolders = 8;
// A bank may book a payout a little before the channel lists it.
constexpr int kDaysEarly = 4;

// Such as a date, or a customer's invoice number.
bool CouldBeAnyNumber(std::string_view reference) {
  constexpr size_t kUnmistakableDigits = 12;
  return reference.size() < kUnmistakableDigits && std::ranges::all_of(reference, absl::ascii_isdigit);
}

bool BearsOut(const BankLine& entry, const ExpectedPayout& expected) {
  const std::string payer = Plain(expected.rules->payer);
  if (!payer.empty() && Plain(entry.text).find(payer) != std::string::npos) return true;
  const Record& row = expected.payout->record;
  return entry.currency == row.currency && Explains(*expected.rules, row.currency, row.amount_minor,
                                                    std::abs(entry.signed_minor), entry.charges_minor, 1);
}

}  // namespace

std::string Plain(std::string_view text) {
  std::string plain;
  for (const char c : text) {
    if (absl::ascii_isalnum(c) || !absl::ascii_isascii(c)) plain += absl::ascii_toupper(c);
  }
  return plain;
}

PayoutReferences::PayoutReferences(std::span<const ExpectedPayout> payouts) : payouts_(payouts) {
  for (size_t i = 0; i < payouts.size(); ++i) {
    const Record& row = payouts[i].payout->record;
    const bool named_batch = payouts[i].rules->group_by == GroupBy::kBatch;
    for (const std::string& reference :
         {Plain(row.channel_ref), Plain(row.merchant_ref), Plain(named_batch ? row.payout_batch : "")}) {
      if (reference.size() < kShortestReference) continue;
      std::vector<size_t>& holders = holders_[reference];
      if (holders.empty() || holders.back() != i) holders.push_back(i);
      lengths_.set(reference.size());
      longest_ = std::max(longest_, reference.size());
    }
  }
  absl::erase_if(holders_, [](const auto& entry) { return entry.second.size() > kMostHolders; });
}

std::vector<const PayoutReferences::Holders::value_type*> PayoutReferences::Scan(std::string_view text) const {
  std::string plain;
  std::vector<size_t> bounds;
  // Text in other scripts runs on without spaces, so a word also ends where the script changes.
  enum class Script : uint8_t { kNone, kLatin, kOther } previous = Script::kNone;
  for (const char c : text) {
    const Script script = absl::ascii_isalnum(c)   ? Script::kLatin
                          : absl::ascii_isascii(c) ? Script::kNone
                                                   : Script::kOther;
    if (script != Script::kNone && script != previous) bounds.push_back(plain.size());
    if (script != Script::kNone) plain += absl::ascii_toupper(c);
    previous = script;
  }
  bounds.push_back(plain.size());

  std::vector<const Holders::value_type*> found;
  for (size_t first = 0; first < bounds.size(); ++first) {
    const Holders::value_type* longest = nullptr;
    for (size_t end = first + 1; end < bounds.size() && bounds[end] - bounds[first] <= longest_; ++end) {
      const size_t length = bounds[end] - bounds[first];
      if (!lengths_[length]) continue;
      const auto holders = holders_.find(absl::string_view(plain).substr(bounds[first], length));
      if (holders != holders_.end()) longest = &*holders;
    }
    if (longest != nullptr) found.push_back(longest);
  }
  return found;
}

// One reference may stand for a payout in each currency, or come again in another year.
std::vector<size_t> PayoutReferences::LikeliestOf(const std::vector<size_t>& holders, const BankLine& entry) const {
  const auto rank = [&](size_t i) {
    const Payout& payout = *payouts_[i].payout;
    return std::tuple(entry.day >= payout.paid_on - kDaysEarly, payout.record.currency == entry.currency,
                      entry.day >= payout.paid_on, payout.record.amount_minor == std::abs(entry.signed_minor),
                      payout.paid_on);
  };
  const auto best = rank(std::ranges::max(holders, {}, rank));
  std::vector<size_t> likeliest;
  if (!std::get<0>(best)) return likeliest;
  std::ranges::copy_if(holders, std::back_inserter(likeliest), [&](size_t i) { return rank(i) == best; });
  return likeliest;
}

std::vector<size_t> PayoutReferences::NamedBy(const BankLine& entry) const {
  std::vector<size_t> alone;
  std::vector<size_t> shared;
  for (const std::string* text : {&entry.customer_ref, &entry.bank_ref, &entry.text}) {
    for (const auto* found : Scan(*text)) {
      std::vector<size_t> likeliest = LikeliestOf(found->second, entry);
      if (CouldBeAnyNumber(found->first))
        std::erase_if(likeliest, [&](size_t i) { return !BearsOut(entry, payouts_[i]); });
      std::ranges::copy(likeliest, std::back_inserter(likeliest.size() == 1 ? alone : shared));
    }
  }
  // A payout's own reference says more than that of the batch that it shares.
  std::vector<size_t>& named = alone.empty() ? shared : alone;
  std::ranges::sort(named);
  named.erase(std::unique(named.begin(), named.end()), named.end());
  return std::move(named);
}

}  // namespace reckon
