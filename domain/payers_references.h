#pragma once

#include <functional>
#include <vector>

#include "domain/verdict.h"

namespace reckon {

// In a bank account, payers choose the reference, so rows that share one may have nothing to do with each other.
// Splits the records under one key into those that keep it, which come first, and the payments that stand alone.
// Empty if all stay together.
std::vector<std::vector<const RecordView*>> SeparatePayments(
    Members group, const std::function<bool(const RecordView*)>& is_matched_on_its_day);

}  // namespace reckon
