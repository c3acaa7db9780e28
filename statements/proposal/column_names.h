#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "domain/record.h"

// What exports call their columns and values, in English and Chinese.
namespace reckon::statements {

enum class ColumnRole : uint8_t {
  kId,
  kOrder,
  kRefundNumber,
  kRefundId,
  kRefundAmount,
  kRefundedAt,
  kTransaction,
  kKind,
  kStatus,
  kAmount,
  kDebit,
  kCredit,
  kFee,
  kCurrency,
  kPaidAt,
  kCreatedAt,
  kUpdatedAt,
  kClock,
  kVersion,
  kZone,
  kChannel,
  kAccount,
  kParty,
  kText,
};

// In lower case, without spaces and punctuation.
std::string Plain(std::string_view text);

// How well the name suits the role: zero is best. A unit in brackets plays no part.
std::optional<int> RankOf(std::string_view column_name, ColumnRole role);
bool IsKnownColumnName(std::string_view column_name);

std::optional<Status> StatusMeantBy(std::string_view word);
std::optional<Kind> KindMeantBy(std::string_view word);
// Of a bank's entry: a PAYMENT for money in, and a PAYOUT for money out.
std::optional<Kind> DirectionMeantBy(std::string_view word);
bool SpeaksOfRefunds(std::string_view name);
// Whether a column's name says that it describes the order or its payment.
bool IsOfTheOrder(std::string_view column_name);
// Whether a column's name says that it is the provider's, as "Stripe Refund ID" and "Gateway Refund ID" do.
bool IsOfAProvider(std::string_view column_name);
// Whether the word names a provider, or a way to pay that has none.
bool NamesAWayToPay(std::string_view word);
// Whether an export's word for how it was paid stands for the channel of this name.
bool NamesChannel(std::string_view word, std::string_view channel);

}  // namespace reckon::statements
