#pragma once

#include <functional>
#include <vector>

#include "domain/completeness.h"
#include "domain/verdict.h"

// In a bank account, payers choose the reference, so an equal one does not prove that two records belong together.
namespace reckon {

// The bank's own references are no payer's choice.
inline bool PayersChooseTheKey(const MatchRules& rules) {
  return rules.payers_choose_references && rules.keys.match_on == MatchOn::kMerchantRef;
}

// Whether money came in from another party than our record names.
bool IsFromStranger(const RecordView& theirs, const RecordView& ours);

// Splits the records under one key into those that keep it, which come first, and the payments that are left to the
// rules. Empty if all stay together.
std::vector<std::vector<const RecordView*>> SeparatePayments(
    Members group, const MatchRules& rules, const std::function<bool(const RecordView*)>& is_matched_on_its_day);

}  // namespace reckon
