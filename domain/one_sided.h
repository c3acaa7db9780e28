#pragma once

#include <algorithm>
#include <array>

#include "domain/verdict.h"

namespace reckon {

// CHANNEL_ONLY, and its more exact names inside a payout batch.
inline constexpr std::array kOnStatementOnly = {DiffType::kChannelOnly, DiffType::kUnexpectedRefund,
                                                DiffType::kUnexpectedChargeback};

constexpr bool IsOnStatementOnly(DiffType type) { return std::ranges::count(kOnStatementOnly, type) > 0; }

}  // namespace reckon
