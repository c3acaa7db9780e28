#pragma once

#include <absl/container/flat_hash_map.h>

#include <bitset>
#include <span>
#include <string>
#include <vector>

#include "domain/bank_matching.h"

namespace reckon {

// Only the letters and digits, in capitals: banks change case, drop punctuation and wrap in mid-word.
std::string Plain(std::string_view text);

// Finds payouts' references, as whole words, in what a bank wrote. Its time depends on the text alone.
class PayoutReferences {
 public:
  explicit PayoutReferences(std::span<const ExpectedPayout> payouts);

  // The indices of the payouts that the entry names.
  std::vector<size_t> NamedBy(const BankLine& entry) const;

 private:
  using Holders = absl::flat_hash_map<std::string, std::vector<size_t>>;

  std::vector<size_t> LikeliestOf(const std::vector<size_t>& holders, const BankLine& entry) const;
  // Each reference that the text holds, with its payouts.
  std::vector<const Holders::value_type*> Scan(std::string_view text) const;

  std::span<const ExpectedPayout> payouts_;
  Holders holders_;
  std::bitset<kMaxReferenceBytes + 1> lengths_;
  size_t longest_ = 0;
};

}  // namespace reckon
